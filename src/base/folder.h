/* The output folder: files appear whole or not at all, only one run writes at a time, and a file
 * that d2nnc did not write is never replaced or removed. One of ours that has been altered may hold
 * someone's work, so it is set aside before its name is used again. */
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
/* The same, with the contents of the file at `path`. */
bool folder_copy(struct folder *folder, const char *name, const char *path);

/* A file as d2nnc wrote it. */
struct file_record {
    const char *name; /* within the folder */
    uint64_t bytes;
    uint32_t crc;
    bool fresh; /* written since folder_mark */
};

/* Every file of ours, from this run and earlier ones. Valid until the folder next changes. */
const struct file_record *folder_files(const struct folder *folder, size_t *count);
/* Clears `fresh` on all of them. */
void folder_mark(struct folder *folder);
/* Fills in the size and CRC-32 of the file at `path`. False if it cannot be read. */
bool file_record_measure(const char *path, struct file_record *record);
/* Whether the file in `directory` has the record's size and CRC-32. */
bool file_record_holds(const char *directory, const struct file_record *record);

bool folder_owns(const struct folder *folder, const char *name);
/* Whether `name` is ours, and still as it was written. */
bool folder_holds(const struct folder *folder, const char *name);
/* Whether the ledger has a broken line, and so may have lost some files of ours. */
bool folder_ledger_is_damaged(const struct folder *folder);
/* False for a name that leads out of any folder, which cannot be one of ours. */
bool folder_name_is_inside(const char *name);
/* Whether `name` is in FOLDER_PRIVATE, where everything is ours. */
bool folder_name_is_private(const char *name);
/* While this is on, sinks write nothing and never fail; files in the way are still reported. */
void folder_rehearse(struct folder *folder, bool on);
/* Whether `name` may be written. If not, reports what is in the way. */
bool folder_may_write(struct folder *folder, const char *name);
/* Counts the file `name`, if it is there, as ours: for a folder copied without its ledger. */
bool folder_adopt(struct folder *folder, const char *name);
/* The same for a file whose record is known, so that it shows if it has been altered since. */
bool folder_adopt_record(struct folder *folder, const struct file_record *record);
/* Counts `name` as fresh without writing it again, if folder_holds it. */
void folder_keep(struct folder *folder, const char *name);
/* Marks the file at `path` (NULL for none) as an input: never replaced or removed, even if ours. */
bool folder_protect(struct folder *folder, const char *path);
bool folder_protects(const struct folder *folder, const char *name);
/* Removes `name` if it is ours. One that has been altered since is left, and is ours no more. */
bool folder_remove(struct folder *folder, const char *name);
/* The same for a name that must become free: an altered file is set aside. */
bool folder_withdraw(struct folder *folder, const char *name);

/* The subfolder for the ledger, the lock, unfinished files, the checkpoint and what is set aside.
 */
#define FOLDER_PRIVATE ".d2nnc"

#endif
