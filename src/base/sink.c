/* Writing one file of the output folder, so that it appears whole or not at all. */
#include "base/folder_parts.h"
#include "base/strbuf.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

struct sink {
    struct folder *folder;
    char *name;
    char unfinished[48];
    int file, error; /* the first errno */
    struct file_record record;
    size_t used;
    unsigned char buffer[BUFFER_SIZE];
};

struct sink *sink_open(struct folder *folder, const char *name)
{
    bool private = folder_name_is_private(name);
    if (!private && !folder_may_write(folder, name) && !folder->rehearsing)
        return NULL;
    struct sink *sink = MEM_NEW(struct sink, 1);
    if (!sink || !(sink->name = mem_strdup(name))) {
        mem_free(sink);
        (void)diag_no_memory(folder->diag);
        return NULL;
    }
    sink->folder = folder;
    sink->record = (struct file_record){.name = sink->name, .fresh = true};
    snprintf(sink->unfinished, sizeof sink->unfinished, FOLDER_PRIVATE "/" UNFINISHED "%u",
             folder->sinks_opened++);
    int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
    sink->file = folder->rehearsing ? -1 : openat(folder->directory, sink->unfinished, flags, 0666);
    if (sink->file >= 0 || folder->rehearsing)
        return sink;
    folder_failed_on(folder, name, "write");
    sink_abandon(sink);
    return NULL;
}

static void drain(struct sink *sink)
{
    sink->record.crc = (uint32_t)crc32_z(sink->record.crc, sink->buffer, sink->used);
    sink->record.bytes += sink->used;
    if (!sink->error && !file_write_all(sink->file, sink->buffer, sink->used))
        sink->error = errno;
    sink->used = 0;
}

void sink_write(struct sink *sink, const void *bytes, size_t count)
{
    for (const char *next = bytes; count && !sink->error && sink->file >= 0;) {
        size_t part = count < BUFFER_SIZE - sink->used ? count : BUFFER_SIZE - sink->used;
        memcpy(sink->buffer + sink->used, next, part);
        sink->used += part;
        next += part;
        count -= part;
        if (sink->used == BUFFER_SIZE)
            drain(sink);
    }
}

void sink_printf(struct sink *sink, const char *format, ...)
{
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (length >= 0 && (size_t)length < sizeof line) {
        sink_write(sink, line, (size_t)length);
        return;
    }
    struct strbuf text = {0};
    va_start(arguments, format);
    strbuf_vprintf(&text, format, arguments);
    va_end(arguments);
    if (text.failed && !sink->error)
        sink->error = ENOMEM;
    sink_write(sink, text.data, text.length);
    strbuf_free(&text);
}

static bool finish_writing(struct sink *sink)
{
    drain(sink);
    if (!sink->error && !file_flush(sink->file))
        sink->error = errno;
    if (close(sink->file) && !sink->error)
        sink->error = errno;
    sink->file = -1;
    errno = sink->error;
    return !sink->error || folder_failed_on(sink->folder, sink->name, "write");
}

static bool put_in_place(struct sink *sink)
{
    int directory = sink->folder->directory;
    return (file_make_parents(directory, sink->name) &&
            renameat(directory, sink->unfinished, directory, sink->name) == 0 &&
            file_flush(directory)) ||
           folder_failed_on(sink->folder, sink->name, "write");
}

bool sink_commit(struct sink *sink)
{
    bool ok = sink->folder->rehearsing ||
              (finish_writing(sink) && folder_set_aside(sink->folder, sink->name) &&
               folder_enter(sink->folder, &sink->record) && put_in_place(sink));
    sink_abandon(sink);
    return ok;
}

void sink_abandon(struct sink *sink)
{
    if (!sink)
        return;
    if (sink->file >= 0)
        close(sink->file);
    unlinkat(sink->folder->directory, sink->unfinished, 0);
    mem_free(sink->name);
    mem_free(sink);
}

bool folder_write(struct folder *folder, const char *name, const void *bytes, size_t count)
{
    struct sink *sink = sink_open(folder, name);
    if (!sink)
        return false;
    sink_write(sink, bytes, count);
    return sink_commit(sink);
}

bool folder_copy(struct folder *folder, const char *name, const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return diag_system(folder->diag, path, "read");
    struct sink *sink = sink_open(folder, name);
    unsigned char buffer[BUFFER_SIZE];
    ssize_t count = 0;
    while (sink && (count = read(file, buffer, sizeof buffer)) > 0)
        sink_write(sink, buffer, (size_t)count);
    bool whole = count == 0 || diag_system(folder->diag, path, "read");
    close(file);
    if (!whole)
        sink_abandon(sink);
    return whole && sink && sink_commit(sink);
}
