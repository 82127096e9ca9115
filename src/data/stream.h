/* The bytes of a file, or of a member of a zip archive, unpacked as they are read. */
#ifndef DATA_STREAM_H
#define DATA_STREAM_H

#include "base/diag.h"
#include "base/mem.h"

#include <stdint.h>
#include <stdio.h>

enum packing { PACKING_NONE, PACKING_DEFLATE, PACKING_GZIP };

/* Where the bytes lie. The strings are borrowed. */
struct packed {
    const char *path;
    const char *member; /* its name in the archive; NULL for a whole file */
    size_t index;       /* of the member */
    enum packing packing;
    uint64_t size; /* in the file */
};

/* Describes a whole file, gzipped or not, whatever its name. */
bool packed_file(const char *path, struct packed *packed, struct diag *diag);

enum { PACKED_MAX_MEMBERS = 256 };
/* Describes up to PACKED_MAX_MEMBERS `members` of a .npz. Their names are kept in `arena`. */
bool packed_members(const char *path, struct packed *members, size_t *count, struct arena *arena,
                    struct diag *diag);

/* The most that genuine data would unpack to. */
uint64_t packed_limit(const struct packed *packed);
/* Reports that it unpacks to at least `bytes`, which is over that. False. */
bool packed_refuse(const struct packed *packed, uint64_t bytes, struct diag *diag);
/* For data with no header to give their size: refuses them if their start is a compression bomb. */
bool packed_probe(const struct packed *packed, struct diag *diag);

enum stream_state { STREAM_OPEN, STREAM_ENDED, STREAM_CUT_SHORT, STREAM_DAMAGED };

struct stream;

/* NULL after an error. */
struct stream *stream_open(const struct packed *packed, struct diag *diag);
/* Gives fewer than `count` bytes only when the stream is no longer open. */
size_t stream_read(struct stream *stream, void *bytes, size_t count);
enum stream_state stream_state(const struct stream *stream);
void stream_close(struct stream *stream);

#endif
