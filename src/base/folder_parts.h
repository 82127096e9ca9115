/* What folder.c and sink.c share. */
#ifndef BASE_FOLDER_PARTS_H
#define BASE_FOLDER_PARTS_H

#include "base/folder.h"
#include "base/mem.h"

#define UNFINISHED "unfinished-"

enum { BUFFER_SIZE = 1 << 16 };

struct folder {
    struct arena arena;
    struct diag *diag;
    const char *path;
    int directory, lock, ledger;
    struct file_record *files;
    size_t file_count, ledger_lines;
    unsigned sinks_opened;
    bool rehearsing, ledger_damaged;
    size_t input_count;
    struct stat *inputs;
};

/* Reports errno for the file `name` in the folder, and is false. */
bool folder_failed_on(struct folder *folder, const char *name, const char *action);
/* Moves `name` out of the way, with a note, if it is ours and has been altered. */
bool folder_set_aside(struct folder *folder, const char *name);
/* Enters a file in the ledger as ours. */
bool folder_enter(struct folder *folder, const struct file_record *record);

/* These leave the cause of a failure in errno. */
bool file_write_all(int file, const void *bytes, size_t count);
bool file_flush(int file);
bool file_make_parents(int directory, const char *name);

#endif
