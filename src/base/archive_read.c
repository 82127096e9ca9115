/* Reading the members of a ZIP archive. */
#include "base/archive.h"

#include "base/archive_parts.h"
#include "base/numeric.h"

#include <sys/stat.h>

static bool fail(struct archive *archive, enum archive_fault fault)
{
    if (!archive->fault)
        archive->fault = fault;
    return false;
}

static bool fail_in_system(struct archive *archive, int error)
{
    archive->system_error = error;
    return fail(archive, error == ENOMEM ? ARCHIVE_NO_MEMORY : ARCHIVE_UNREADABLE);
}

/* libzip takes some failed allocations for a bad file, so callers clear errno beforehand. */
static bool fail_in_library(struct archive *archive, const zip_error_t *error)
{
    int code = zip_error_code_zip(error), cause = errno == ENOMEM ? ENOMEM : archive_errno(error);
    /* A seek fails where a damaged archive points outside itself. */
    if (cause && code != ZIP_ER_SEEK)
        return fail_in_system(archive, cause);
    return fail(archive, code == ZIP_ER_NOZIP ? ARCHIVE_NOT_ZIP : ARCHIVE_DAMAGED);
}

bool archive_open(struct archive *archive, const char *path)
{
    *archive = (struct archive){.path = path};
    struct stat status;
    if (stat(path, &status))
        return fail_in_system(archive, errno);
    if (!S_ISREG(status.st_mode) || status.st_size == 0)
        return fail(archive, ARCHIVE_NOT_ZIP);
    archive->size = (uint64_t)status.st_size;
    zip_error_t error;
    zip_error_init(&error);
    errno = 0;
    zip_source_t *source = zip_source_file_create(path, 0, -1, &error);
    if (source && (archive->zip = zip_open_from_source(source, ZIP_RDONLY, &error))) {
        archive->count = (size_t)zip_get_num_entries(archive->zip, 0);
    } else {
        zip_source_free(source);
        fail_in_library(archive, &error);
    }
    zip_error_fini(&error);
    return !archive->fault;
}

static void close_member(struct archive *archive)
{
    if (archive->open_member)
        zip_fclose(archive->open_member);
    archive->open_member = NULL;
}

void archive_close(struct archive *archive)
{
    close_member(archive);
    zip_discard(archive->zip);
    archive->zip = NULL;
}

bool archive_member(struct archive *archive, size_t index, struct archive_member *member)
{
    zip_stat_t entry;
    if (archive->fault)
        return false;
    errno = 0;
    if (zip_stat_index(archive->zip, index, ZIP_FL_ENC_RAW, &entry))
        return fail_in_library(archive, zip_get_error(archive->zip));
    *member = (struct archive_member){entry.name, index, entry.comp_method != ZIP_CM_STORE,
                                      entry.size, MIN(entry.comp_size, archive->size)};
    return true;
}

bool archive_find(struct archive *archive, const char *name, struct archive_member *member)
{
    errno = 0;
    zip_int64_t index = archive->fault ? -1 : zip_name_locate(archive->zip, name, 0);
    if (index < 0 && errno == ENOMEM)
        return fail_in_system(archive, ENOMEM);
    return index >= 0 && archive_member(archive, (size_t)index, member);
}

bool archive_start(struct archive *archive, size_t index)
{
    zip_stat_t entry;
    close_member(archive);
    if (archive->fault)
        return false;
    errno = 0;
    if (zip_stat_index(archive->zip, index, ZIP_FL_ENC_RAW, &entry))
        return fail_in_library(archive, zip_get_error(archive->zip));
    /* The limits on compression bombs count on deflate's greatest ratio. */
    if (entry.encryption_method != ZIP_EM_NONE ||
        (entry.comp_method != ZIP_CM_STORE && entry.comp_method != ZIP_CM_DEFLATE))
        return fail(archive, ARCHIVE_UNSUPPORTED);
    archive->open_member = zip_fopen_index(archive->zip, index, 0);
    return archive->open_member || fail_in_library(archive, zip_get_error(archive->zip));
}

size_t archive_read(struct archive *archive, void *bytes, size_t count)
{
    size_t done = 0;
    errno = 0;
    while (done < count && archive->open_member && !archive->fault) {
        zip_int64_t step = zip_fread(archive->open_member, (char *)bytes + done, count - done);
        if (step < 0)
            fail_in_library(archive, zip_file_get_error(archive->open_member));
        if (step <= 0)
            close_member(archive);
        else
            done += (size_t)step;
    }
    return done;
}

bool archive_report_system_fault(const struct archive *archive, struct diag *diag)
{
    errno = archive->system_error;
    if (archive->fault == ARCHIVE_NO_MEMORY)
        (void)diag_no_memory(diag);
    else if (archive->fault == ARCHIVE_UNREADABLE)
        diag_fail_errno(diag, D2NNC_BAD_INPUT, archive->path, "read");
    return archive->fault == ARCHIVE_NO_MEMORY || archive->fault == ARCHIVE_UNREADABLE;
}
