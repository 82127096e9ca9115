/* ZIP archives, written and read back. Outside readers judge the formats that are built on them. */
#include "base/archive.h"
#include "base/mem.h"
#include "tests/support/support.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { LINES = 20000, LINE_BYTES = 6 };

static const float items[2][3] = {{1, 2, 3}, {4, 5, 6.5F}};

static bool count_up(void *context, struct strbuf *out)
{
    int *line = context;
    strbuf_printf(out, "%05d\n", *line);
    return ++*line < LINES;
}

static bool write_sample(struct folder *folder, const char *name)
{
    struct archive_writer *writer = archive_create(folder, name);
    if (!writer)
        return false;
    int line = 0;
    archive_add_bytes(writer, "note.txt", "text", 4);
    archive_add_array(writer, "x", (struct npy){'f', 4, .dimensions = 2, .shape = {2, 3}}, items);
    archive_add_array(writer, "none", (struct npy){'f', 8, .dimensions = 1}, NULL);
    archive_add_stream(writer, "lines.txt", count_up, &line);
    return archive_commit(writer);
}

static size_t read_member(struct archive *archive, const char *name, void *bytes, size_t count)
{
    struct archive_member member;
    ck_assert(archive_find(archive, name, &member) && archive_start(archive, member.index));
    size_t size = archive_read(archive, bytes, count);
    ck_assert_int_eq(archive->fault, ARCHIVE_SOUND);
    ck_assert_uint_eq(size, member.size);
    return size;
}

START_TEST(members_come_back)
{
    struct folder *folder = folder_open(scratch("out"), test_diag());
    ck_assert(write_sample(folder, "a.zip") && folder_holds(folder, "a.zip"));
    folder_close(folder);
    struct archive archive;
    static uint8_t bytes[LINES * LINE_BYTES + 1];
    ck_assert(archive_open(&archive, scratch("out/a.zip")));
    ck_assert_uint_eq(archive.count, 4);
    ck_assert_uint_eq(read_member(&archive, "note.txt", bytes, sizeof bytes), 4);
    ck_assert_mem_eq(bytes, "text", 4);
    struct npy layout;
    ck_assert(!npy_parse(bytes, read_member(&archive, "x.npy", bytes, sizeof bytes), &layout));
    ck_assert_str_eq(npy_show_shape(&layout).text, "(2, 3)");
    ck_assert_uint_eq(layout.header_size % 64, 0);
    ck_assert_mem_eq(bytes + layout.header_size, items, sizeof items);
    ck_assert(!npy_parse(bytes, read_member(&archive, "none.npy", bytes, sizeof bytes), &layout));
    ck_assert_uint_eq(npy_count(&layout), 0);
    ck_assert_uint_eq(read_member(&archive, "lines.txt", bytes, sizeof bytes), sizeof bytes - 1);
    ck_assert_mem_eq(bytes + (LINES - 1) * LINE_BYTES, "19999\n", LINE_BYTES);
    archive_close(&archive);
}
END_TEST

START_TEST(the_time_zone_changes_no_byte)
{
    struct folder *folder = folder_open(scratch("out"), test_diag());
    const char *names[] = {"a.zip", "b.zip"}, *zones[] = {"EAST-13", "WEST11"};
    for (int i = 0; i < 2; i++) {
        setenv("TZ", zones[i], 1);
        tzset();
        ck_assert(write_sample(folder, names[i]));
    }
    size_t count;
    const struct file_record *files = folder_files(folder, &count);
    ck_assert_uint_eq(count, 2);
    ck_assert_uint_eq(files[0].crc, files[1].crc);
    folder_close(folder);
}
END_TEST

START_TEST(nothing_is_written_in_a_rehearsal_or_over_a_stranger)
{
    struct folder *folder = folder_open(scratch("out"), test_diag());
    folder_rehearse(folder, true);
    ck_assert(write_sample(folder, "a.zip"));
    folder_rehearse(folder, false);
    ck_assert_int_ne(access(scratch("out/a.zip"), F_OK), 0);
    scratch_text("out/a.zip", "mine");
    ck_assert(!write_sample(folder, "a.zip"));
    folder_close(folder);
    struct archive archive;
    ck_assert(!archive_open(&archive, scratch("out/a.zip")));
    ck_assert_int_eq(archive.fault, ARCHIVE_NOT_ZIP);
    archive_close(&archive);
}
END_TEST

/* libzip and zlib allocate for themselves, so here malloc itself fails, once. */
#if defined __GLIBC__ && !defined __SANITIZE_ADDRESS__
void *real_malloc(size_t size) __asm__("__libc_malloc");
static long mallocs_left = -1;

__attribute__((visibility("default"))) void *malloc(size_t size)
{
    if (mallocs_left < 0 || mallocs_left-- > 0)
        return real_malloc(size);
    errno = ENOMEM;
    return NULL;
}

START_TEST(a_lack_of_memory_in_the_library_is_reported_as_that)
{
    struct folder *folder = folder_open(scratch("out"), test_diag());
    const char *path = scratch("out/a.zip");
    ck_assert(write_sample(folder, "a.zip"));
    int failures = 0;
    for (long count = 0, spared = -1; spared < 0; count++) {
        static char bytes[LINES * LINE_BYTES + 1];
        struct archive archive;
        struct archive_member member;
        mallocs_left = count;
        bool whole = archive_open(&archive, path) && archive_find(&archive, "lines.txt", &member) &&
                     archive_start(&archive, member.index) &&
                     archive_read(&archive, bytes, sizeof bytes) == member.size;
        spared = mallocs_left;
        mallocs_left = -1;
        ck_assert_msg(archive.fault == (whole ? ARCHIVE_SOUND : ARCHIVE_NO_MEMORY),
                      "fault %d at allocation %ld", archive.fault, count);
        failures += !whole;
        archive_close(&archive);
    }
    ck_assert_int_gt(failures, 10);
    folder_close(folder);
}
END_TEST
#define HAS_FAILING_MALLOC
#endif

void add_tests(TCase *tests)
{
    tcase_add_test(tests, members_come_back);
    tcase_add_test(tests, the_time_zone_changes_no_byte);
    tcase_add_test(tests, nothing_is_written_in_a_rehearsal_or_over_a_stranger);
#ifdef HAS_FAILING_MALLOC
    tcase_add_test(tests, a_lack_of_memory_in_the_library_is_reported_as_that);
#endif
}
