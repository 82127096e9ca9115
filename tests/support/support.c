/* The main() of every C test, and its fixtures. */
#include "tests/support/support.h"

#include "base/mem.h"
#include "base/strbuf.h"

#include <ftw.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct arena arena;
static struct strbuf messages;
static struct diag diag;
static char *directory;

static void capture(void *user, const d2nnc_diagnostic *diagnostic)
{
    static const char *const severity[] = {"note", "warning", "error"};
    strbuf_printf(user, "%s:%d: %s: %s [%s]\n", diagnostic->file ? diagnostic->file : "",
                  diagnostic->line, severity[diagnostic->severity], diagnostic->message,
                  diagnostic->hint ? diagnostic->hint : "");
}

struct diag *test_diag(void)
{
    diag.callbacks.diagnostic = capture;
    diag.callbacks.user = &messages;
    return &diag;
}

const char *test_messages(void)
{
    return strbuf_text(&messages);
}

void assert_message(const char *part)
{
    ck_assert_msg(strstr(test_messages(), part), "no \"%s\" in:\n%.3000s", part, test_messages());
}

const char *scratch(const char *name)
{
    if (!directory) {
        const char *parent = getenv("TMPDIR");
        directory = arena_adopt(&arena, mem_printf("%s/d2nnc-XXXXXX", parent ? parent : "/tmp"));
        ck_assert(directory && mkdtemp(directory));
    }
    return arena_adopt(&arena, mem_printf("%s/%s", directory, name));
}

const char *scratch_file(const char *name, const void *bytes, size_t count)
{
    const char *path = scratch(name);
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    ck_assert_uint_eq(fwrite(bytes, 1, count, file), count);
    ck_assert_int_eq(fclose(file), 0);
    return path;
}

const char *scratch_text(const char *name, const char *text)
{
    return scratch_file(name, text, strlen(text));
}

void use_checked_kernels(void)
{
    if (getenv("D2NNC_SANITIZED"))
        setenv("D2NNC_KERNELS", "portable", 1);
}

void skip(const char *why)
{
    fprintf(stderr, "skipped: %s\n", why);
}

const char *outside(const char *name)
{
    const char *root = getenv("D2NNC_SHARED");
    char *path =
        arena_adopt(&arena, mem_printf("%s/%s", root ? root : SOURCEDIR "/../shared", name));
    if (path && access(path, R_OK) == 0)
        return path;
    fprintf(stderr, "skipped: no %s under $D2NNC_SHARED\n", name);
    return NULL;
}

bool use_decimal_commas(void)
{
    const char *source = scratch_text("numbers", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep "
                                                 "\".\"\ngrouping 3\nEND LC_NUMERIC\n");
    char *command = mem_printf("localedef -c -i '%s' '%s' 2>/dev/null", source, scratch("commas"));
    /* It complains of the categories that are left out, so only the result counts. */
    bool made = system(command) != -1 && setenv("LOCPATH", directory, 1) == 0 &&
                setlocale(LC_NUMERIC, "commas");
    mem_free(command);
    if (!made)
        fputs("skipped: localedef cannot make a locale with decimal commas\n", stderr);
    return made;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status;
    (void)type;
    (void)walk;
    return remove(path);
}

static void tear_down(void)
{
    if (directory)
        nftw(directory, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    directory = NULL;
    arena_free(&arena);
    strbuf_free(&messages);
    diag_free(&diag);
    diag = (struct diag){0};
}

int main(int argc, char **argv)
{
    Suite *suite = suite_create(argc > 0 ? argv[0] : "d2nnc");
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, 300);
    tcase_add_checked_fixture(tests, NULL, tear_down);
    add_tests(tests);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
