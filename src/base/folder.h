/* The output folder: files appear whole or not at all, only one run writes at a time, and a file
 * that d2nnc did not write is never replaced or removed. */
#ifndef BASE_FOLDER_H
#define BASE_FOLDER_H

#include "base/diag.h"

#include <stdint.h>

struct folder;
struct sink;

/* Creates the folder if need be, and locks it. `diag` is borrowed, and gets all later errors. */
struct folder *folder_open(const char *path, struct diag *diag);
void folder_close(struct folder *folder);
const char *folder_path(const struct folder *folder);

/* Starts the file `name`, such as "layer_01.stl" or "kit/holder.stl". NULL on failure. */
struct sink *sink_open(struct folder *folder, const char *name);
/* Buffered. A failure sticks, and sink_commit reports it. */
void sink_write(struct sink *sink, const void *bytes, size_t count);
void sink_printf(struct sink *sink, const char *format, ...) DIAG_FORMAT(2);
/* Puts the file in place and records its size and CRC-32. Frees the sink in any case. */
bool sink_commit(struct sink *sink);
void sink_abandon(struct sink *sink);

/* Open, write and commit in one. */
bool folder_write(struct folder *folder, const char *name, const void *bytes, size_t count);

#endif
