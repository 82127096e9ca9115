/* The output folder. A file is written under .d2nnc/, flushed, entered in the ledger, and only then
 * renamed into place, so that after a crash at any point each file is whole and known to be ours.
 * The ledger is a journal of lines "+ CRC BYTES NAME" and "- 0 0 NAME"; the last for a name holds.
 */
#include "base/folder_parts.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define LEDGER FOLDER_PRIVATE "/files"
#define LOCK FOLDER_PRIVATE "/lock"
#define ASIDE FOLDER_PRIVATE "/altered"

enum { LEDGER_SLACK = 64 };

bool folder_failed_on(struct folder *folder, const char *name, const char *action)
{
    int error = errno;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder->path, name);
    errno = error;
    return diag_system(folder->diag, path, action);
}

bool file_write_all(int file, const void *bytes, size_t count)
{
    for (const char *next = bytes; count;) {
        ssize_t written = write(file, next, count);
        if (written < 0 && errno == EINTR)
            continue;
        if (written < 0)
            return false;
        next += written;
        count -= (size_t)written;
    }
    return true;
}

/* Some file systems cannot flush; that is no reason to refuse them. */
bool file_flush(int file)
{
    return fsync(file) == 0 || errno == EINVAL || errno == ENOTSUP;
}

static bool measure(int directory, const char *name, struct file_record *record)
{
    struct stat status;
    int file = openat(directory, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    ssize_t count = -1;
    record->bytes = record->crc = 0;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode)) {
        unsigned char buffer[BUFFER_SIZE];
        while ((count = read(file, buffer, sizeof buffer)) > 0) {
            record->crc = (uint32_t)crc32_z(record->crc, buffer, (size_t)count);
            record->bytes += (uint64_t)count;
        }
    }
    close(file);
    return count == 0;
}

bool file_record_measure(const char *path, struct file_record *record)
{
    return measure(AT_FDCWD, path, record);
}

bool folder_name_is_inside(const char *name)
{
    return name[0] != '/' && strncmp(name, "../", 3) != 0 && !strstr(name, "/../");
}

bool folder_name_is_private(const char *name)
{
    return strncmp(name, FOLDER_PRIVATE "/", sizeof FOLDER_PRIVATE) == 0;
}

bool file_record_holds(const char *directory, const struct file_record *record)
{
    char path[PATH_MAX];
    struct file_record now;
    snprintf(path, sizeof path, "%s/%s", directory, record->name);
    return measure(AT_FDCWD, path, &now) && now.bytes == record->bytes && now.crc == record->crc;
}

static struct file_record *find(const struct folder *folder, const char *name)
{
    for (size_t i = 0; i < folder->file_count; i++)
        if (strcmp(folder->files[i].name, name) == 0)
            return &folder->files[i];
    return NULL;
}

static bool remember(struct folder *folder, struct file_record record)
{
    struct file_record *known = find(folder, record.name);
    if (known) {
        record.name = known->name;
        *known = record;
        return true;
    }
    struct file_record *grown = mem_resize(folder->files, folder->file_count + 1, sizeof *grown);
    if (grown)
        folder->files = grown;
    record.name = grown ? arena_strdup(&folder->arena, record.name) : NULL;
    if (!record.name)
        return diag_no_memory(folder->diag);
    grown[folder->file_count++] = record;
    return true;
}

static void forget(struct folder *folder, const char *name)
{
    struct file_record *known = find(folder, name);
    if (known) {
        size_t after = --folder->file_count - (size_t)(known - folder->files);
        memmove(known, known + 1, after * sizeof *known);
    }
}

/* Each line starts with a line break too, which cuts off what a full disk left half written. */
static bool write_line(int ledger, char sign, const struct file_record *record)
{
    char line[PATH_MAX];
    int length = snprintf(line, sizeof line, "\n%c %08" PRIx32 " %" PRIu64 " %.1024s ;\n", sign,
                          record->crc, record->bytes, record->name);
    return file_write_all(ledger, line, (size_t)length);
}

static bool journal(struct folder *folder, char sign, const struct file_record *record)
{
    folder->ledger_lines++;
    return (write_line(folder->ledger, sign, record) && file_flush(folder->ledger)) ||
           folder_failed_on(folder, LEDGER, "write");
}

bool folder_enter(struct folder *folder, const struct file_record *record)
{
    return remember(folder, *record) && journal(folder, '+', record);
}

static bool replay(struct folder *folder, char *line)
{
    size_t length = strlen(line);
    if (length < 6 || strcmp(line + length - 3, " ;\n") != 0) {
        folder->ledger_damaged |= strcmp(line, "\n") != 0;
        return true;
    }
    line[length - 3] = '\0';
    char *next;
    struct file_record record = {.crc = (uint32_t)strtoul(line + 1, &next, 16)};
    record.bytes = strtoull(next, &next, 10);
    if (next[0] != ' ' || !folder_name_is_inside(next + 1))
        return true;
    record.name = next + 1;
    folder->ledger_lines++;
    if (line[0] == '+')
        return remember(folder, record);
    forget(folder, record.name);
    return true;
}

static bool read_ledger(struct folder *folder)
{
    int flags = O_CLOEXEC | O_NOFOLLOW;
    folder->ledger = openat(folder->directory, LEDGER, flags | O_WRONLY | O_CREAT | O_APPEND, 0666);
    int reader = folder->ledger < 0 ? -1 : openat(folder->directory, LEDGER, flags | O_RDONLY);
    FILE *file = reader < 0 ? NULL : fdopen(reader, "r");
    if (!file) {
        folder_failed_on(folder, LEDGER, "open");
        if (reader >= 0)
            close(reader);
        return false;
    }
    bool ok = true;
    for (char line[PATH_MAX]; ok && fgets(line, sizeof line, file);)
        ok = replay(folder, line);
    ok = ok && (!ferror(file) || folder_failed_on(folder, LEDGER, "read"));
    fclose(file);
    return ok;
}

/* A failure leaves the longer ledger, which says the same. */
static void shorten_ledger(struct folder *folder)
{
    const char *shorter = FOLDER_PRIVATE "/" UNFINISHED "ledger";
    int file = openat(folder->directory, shorter, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0)
        return;
    bool ok = true;
    for (size_t i = 0; ok && i < folder->file_count; i++)
        ok = write_line(file, '+', &folder->files[i]);
    ok = ok && file_flush(file);
    if (close(file) || !ok || renameat(folder->directory, shorter, folder->directory, LEDGER))
        unlinkat(folder->directory, shorter, 0);
}

static void remove_unfinished(struct folder *folder)
{
    int private = openat(folder->directory, FOLDER_PRIVATE, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *list = private < 0 ? NULL : fdopendir(private);
    for (struct dirent *entry; list && (entry = readdir(list));)
        if (strncmp(entry->d_name, UNFINISHED, strlen(UNFINISHED)) == 0)
            unlinkat(private, entry->d_name, 0);
    if (list)
        closedir(list);
    else if (private >= 0)
        close(private);
}

/* Makes each folder on the way to `name`. */
bool file_make_parents(int directory, const char *name)
{
    char parent[PATH_MAX];
    for (const char *slash = name; *slash && (slash = strchr(slash + 1, '/'));) {
        struct stat status;
        snprintf(parent, sizeof parent, "%.*s", (int)(slash - name), name);
        if (fstatat(directory, parent, &status, 0) && mkdirat(directory, parent, 0777) &&
            errno != EEXIST)
            return false;
    }
    return true;
}

static bool take_lock(struct folder *folder)
{
    if (!file_make_parents(AT_FDCWD, folder->path) ||
        (mkdir(folder->path, 0777) && errno != EEXIST) ||
        (folder->directory = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) < 0 ||
        !file_make_parents(folder->directory, LOCK))
        return diag_system(folder->diag, folder->path, "use this as the output folder");
    folder->lock = openat(folder->directory, LOCK, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (folder->lock < 0)
        return folder_failed_on(folder, LOCK, "open");
    /* Some cluster file systems have no locks; only a lock that is held stops the run. */
    if (flock(folder->lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return true;
    diag_fail(folder->diag, D2NNC_SYSTEM_FAILURE, IN_FILE(folder->path),
              "wait for it to end, or choose another folder with -o",
              "another d2nnc is writing to this folder");
    return false;
}

struct folder *folder_open(const char *path, struct diag *diag)
{
    struct folder *folder = MEM_NEW(struct folder, 1);
    char *copy = folder ? arena_strdup(&folder->arena, path) : NULL;
    if (!copy) {
        mem_free(folder);
        (void)diag_no_memory(diag);
        return NULL;
    }
    for (size_t length = strlen(copy); length > 1 && copy[length - 1] == '/';)
        copy[--length] = '\0';
    folder->path = copy;
    folder->diag = diag;
    folder->directory = folder->lock = folder->ledger = -1;
    if (take_lock(folder) && read_ledger(folder)) {
        remove_unfinished(folder);
        return folder;
    }
    folder->ledger_lines = 0; /* half read: it must not be rewritten */
    folder_close(folder);
    return NULL;
}

void folder_close(struct folder *folder)
{
    if (!folder)
        return;
    if (folder->ledger_lines > folder->file_count + LEDGER_SLACK)
        shorten_ledger(folder);
    const int open_files[] = {folder->ledger, folder->directory, folder->lock};
    for (size_t i = 0; i < 3; i++)
        if (open_files[i] >= 0)
            close(open_files[i]);
    mem_free(folder->files);
    mem_free(folder->inputs);
    arena_free(&folder->arena);
    mem_free(folder);
}

const char *folder_path(const struct folder *folder)
{
    return folder->path;
}

const struct file_record *folder_files(const struct folder *folder, size_t *count)
{
    *count = folder->file_count;
    return folder->files;
}

bool folder_owns(const struct folder *folder, const char *name)
{
    return find(folder, name);
}

bool folder_holds(const struct folder *folder, const char *name)
{
    const struct file_record *known = find(folder, name);
    return known && file_record_holds(folder->path, known);
}

bool folder_ledger_is_damaged(const struct folder *folder)
{
    return folder->ledger_damaged;
}

void folder_keep(struct folder *folder, const char *name)
{
    if (folder_holds(folder, name))
        find(folder, name)->fresh = true;
}

void folder_rehearse(struct folder *folder, bool on)
{
    folder->rehearsing = on;
}

void folder_mark(struct folder *folder)
{
    for (size_t i = 0; i < folder->file_count; i++)
        folder->files[i].fresh = false;
}

bool folder_protect(struct folder *folder, const char *path)
{
    struct stat status;
    if (!path || stat(path, &status))
        return true;
    struct stat *grown = mem_resize(folder->inputs, folder->input_count + 1, sizeof *grown);
    if (!grown)
        return diag_no_memory(folder->diag);
    folder->inputs = grown;
    grown[folder->input_count++] = status;
    return true;
}

bool folder_protects(const struct folder *folder, const char *name)
{
    struct stat status;
    if (fstatat(folder->directory, name, &status, 0))
        return false;
    for (size_t i = 0; i < folder->input_count; i++)
        if (folder->inputs[i].st_dev == status.st_dev && folder->inputs[i].st_ino == status.st_ino)
            return true;
    return false;
}

bool folder_may_write(struct folder *folder, const char *name)
{
    struct stat status;
    bool absent = fstatat(folder->directory, name, &status, AT_SYMLINK_NOFOLLOW) != 0;
    if (absent && errno != ENOTDIR)
        return true;
    bool input = folder_protects(folder, name);
    if (!absent && !input && !S_ISDIR(status.st_mode) && find(folder, name))
        return true;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder->path, name);
    return diag_error(folder->diag, IN_FILE(path), "move it, or choose another folder with -o",
                      input    ? "this input would be overwritten by an output"
                      : absent ? "a file that d2nnc did not write has the name of this subfolder"
                               : "d2nnc did not write this file, and will not replace it");
}

bool folder_adopt(struct folder *folder, const char *name)
{
    struct file_record record = {.name = name};
    if (find(folder, name) || !measure(folder->directory, name, &record))
        return true;
    return folder_enter(folder, &record);
}

static bool is_there(const struct folder *folder, const char *name)
{
    struct stat status;
    return fstatat(folder->directory, name, &status, AT_SYMLINK_NOFOLLOW) == 0;
}

bool folder_adopt_record(struct folder *folder, const struct file_record *record)
{
    return find(folder, record->name) || !is_there(folder, record->name) ||
           folder_enter(folder, record);
}

bool folder_set_aside(struct folder *folder, const char *name)
{
    if (folder_name_is_private(name) || !find(folder, name) || !is_there(folder, name) ||
        folder_protects(folder, name) || folder_holds(folder, name))
        return true;
    char aside[PATH_MAX];
    int copy = 0;
    do
        snprintf(aside, sizeof aside, ASIDE "/%d/%s", ++copy, name);
    while (is_there(folder, aside));
    if (!file_make_parents(folder->directory, aside) ||
        renameat(folder->directory, name, folder->directory, aside))
        return folder_failed_on(folder, name, "set aside");
    diag_note(folder->diag, "%s/%s was not as d2nnc wrote it, so it is kept as %s/%s", folder->path,
              name, folder->path, aside);
    return true;
}

bool folder_withdraw(struct folder *folder, const char *name)
{
    return folder_set_aside(folder, name) && folder_remove(folder, name);
}

/* Only folders that have become empty go. */
static void remove_parents(int directory, const char *name)
{
    char parent[PATH_MAX];
    snprintf(parent, sizeof parent, "%s", name);
    for (char *slash; (slash = strrchr(parent, '/'));) {
        *slash = '\0';
        unlinkat(directory, parent, AT_REMOVEDIR);
    }
}

bool folder_remove(struct folder *folder, const char *name)
{
    const struct file_record *known = find(folder, name);
    if (!known)
        return true;
    struct file_record gone = {.name = known->name};
    bool private = folder_name_is_private(name);
    if (private || (!folder_protects(folder, name) && file_record_holds(folder->path, known))) {
        if (unlinkat(folder->directory, name, 0) && errno != ENOENT)
            return folder_failed_on(folder, name, "remove");
        remove_parents(folder->directory, name);
    } else if (faccessat(folder->directory, name, F_OK, 0) == 0) {
        diag_note(folder->diag,
                  "%s/%s is no part of this build, but was altered or is an input, "
                  "so it stays",
                  folder->path, name);
    }
    forget(folder, gone.name);
    return journal(folder, '-', &gone);
}
