/* ZIP archives, through libzip: what a .npz, a .3mf and model.d2nn are. */
#ifndef BASE_ARCHIVE_H
#define BASE_ARCHIVE_H

#include "base/npy.h"
#include "base/strbuf.h"

/* Writing. The archive appears in the output folder whole or not at all, and the same members
 * always give the same bytes. A failure sticks, and archive_commit reports it. */

struct archive_writer;

/* Starts the file `name`, which is borrowed. NULL after an error. */
struct archive_writer *archive_create(struct folder *folder, const char *name);
/* Adds the member NAME.npy, which numpy.load calls `name`. Of `layout` only the kind, item size,
 * dimensions and shape count: (struct npy){'c', 8, .dimensions = 2, .shape = {rows, columns}}.
 * `items` are in C's order, and are borrowed until the commit. */
void archive_add_array(struct archive_writer *writer, const char *name, struct npy layout,
                       const void *items);
/* Adds a copy of `bytes`. */
void archive_add_bytes(struct archive_writer *writer, const char *member, const void *bytes,
                       size_t count);
/* Adds the next piece of a member to `out`. False once that was the last. */
typedef bool archive_producer(void *context, struct strbuf *out);
/* Adds a deflated member of under 4 GiB, which is never in memory whole: `produce` is called
 * during the commit. */
void archive_add_stream(struct archive_writer *writer, const char *member,
                        archive_producer *produce, void *context);
/* Writes the archive, which needs a member. Frees the writer in any case. */
bool archive_commit(struct archive_writer *writer);
void archive_abandon(struct archive_writer *writer);

/* Reading. Only the caller knows what the file should be, so it puts the faults into words. */

enum archive_fault {
    ARCHIVE_SOUND,
    ARCHIVE_NO_MEMORY,
    ARCHIVE_UNREADABLE,  /* the system refused */
    ARCHIVE_NOT_ZIP,     /* or cut short, since the list of members comes last */
    ARCHIVE_UNSUPPORTED, /* encrypted, or neither stored nor deflated */
    ARCHIVE_DAMAGED
};

struct archive {
    const char *path;         /* borrowed */
    enum archive_fault fault; /* the first; nothing is read after it */
    int system_error;
    size_t count; /* of members */
    uint64_t size;
    struct zip *zip;
    struct zip_file *open_member;
};

struct archive_member {
    const char *name; /* valid until the archive is closed */
    size_t index;
    bool deflated;
    uint64_t size;        /* unpacked, as the archive claims */
    uint64_t packed_size; /* never more than the file has */
};

/* Call archive_close whether or not this succeeds. */
bool archive_open(struct archive *archive, const char *path);
void archive_close(struct archive *archive);
bool archive_member(struct archive *archive, size_t index, struct archive_member *member);
/* False, with no fault, if there is no such member. */
bool archive_find(struct archive *archive, const char *name, struct archive_member *member);
/* Goes to the start of a member. */
bool archive_start(struct archive *archive, size_t index);
/* Gives fewer than `count` bytes only at a fault, or at the member's end, where its CRC is checked.
 */
size_t archive_read(struct archive *archive, void *bytes, size_t count);
/* Reports a fault that is the system's and not the file's. False if there is none. */
bool archive_report_system_fault(const struct archive *archive, struct diag *diag);

#endif
