/* Paths, and where the program's own data is found. */
#include "base/mem.h"
#include "base/paths.h"
#include "tests/support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Set for a copy of this program that runs outside the build tree. */
#define MOVED "D2NNC_TEST_MOVED"

static void assert_path(char *path, const char *expected)
{
    ck_assert_pstr_eq(path, expected);
    mem_free(path);
}

START_TEST(paths_are_joined_and_split)
{
    assert_path(path_join("a/", "b"), "a/b");
    assert_path(path_join(".", "b"), "b");
    assert_path(path_join("a", "/b"), "/b");
    assert_path(path_directory("a//b/"), "a");
    assert_path(path_directory("/a"), "/");
    assert_path(path_directory("a"), ".");
    ck_assert_str_eq(path_base("a/b.c"), "b.c");
}
END_TEST

START_TEST(a_path_is_read_from_the_file_that_holds_it)
{
    ck_assert_int_eq(setenv("HOME", "/home/ada", 1), 0);
    assert_path(path_beside("lab/design.xml", "lut.csv"), "lab/lut.csv");
    assert_path(path_beside(NULL, "lut.csv"), "lut.csv");
    assert_path(path_beside("lab/design.xml", "/lut.csv"), "/lut.csv");
    assert_path(path_beside("lab/design.xml", "~/lut.csv"), "/home/ada/lut.csv");
    assert_path(path_beside("a\\b/design.xml", "tables\\lut.csv"), "a\\b/tables/lut.csv");
    const char *odd = scratch_text("odd\\name.csv", "");
    assert_path(path_beside(scratch("design.xml"), "odd\\name.csv"), odd);
    ck_assert(path_is_file(odd) && !path_is_directory(odd) && !path_is_file(scratch("")));
}
END_TEST

START_TEST(the_way_between_folders_follows_links)
{
    ck_assert(mkdir(scratch("real"), 0700) == 0 && mkdir(scratch("real/deep"), 0700) == 0);
    ck_assert_int_eq(symlink("real/deep", scratch("link")), 0);
    assert_path(path_relative(scratch("link"), scratch("data.csv")), "../../data.csv");
    assert_path(path_relative(scratch("out/new"), scratch("outer/x")), "../../outer/x");
    assert_path(path_relative(scratch("link"), scratch("real/deep/")), ".");
    assert_path(path_relative(scratch(""), scratch("link/../none/./a/../b")), "real/none/b");
    assert_path(path_absolute("/no such folder/../.."), "/");
}
END_TEST

START_TEST(own_data_is_in_the_source_tree_unless_told)
{
    ck_assert_int_eq(unsetenv("D2NNC_HOME"), 0);
    assert_path(path_own_data("materials"), SOURCEDIR "/materials");
    ck_assert_int_eq(setenv("D2NNC_HOME", "/lab", 1), 0);
    assert_path(path_own_data("materials"), "/lab/materials");
}
END_TEST

START_TEST(own_data_is_where_it_was_installed)
{
    assert_path(path_own_data("materials"), PKGDATADIR "/materials");
}
END_TEST

START_TEST(a_copy_outside_the_build_tree_does_not_look_there)
{
    char *self = path_absolute("/proc/self/exe");
    ck_assert_ptr_nonnull(self);
    ck_assert(setenv("SELF", self, 1) == 0 && setenv(MOVED, scratch("moved"), 1) == 0);
    bool can_move = path_is_file(self) && !strstr(scratch(""), BUILDDIR);
    mem_free(self);
    ck_assert_int_eq(unsetenv("D2NNC_HOME"), 0);
    if (can_move)
        ck_assert_int_eq(system("cp \"$SELF\" \"$" MOVED "\" && \"$" MOVED "\""), 0);
    else
        (void)fprintf(stderr, "skipped: cannot copy the test out of the build tree\n");
}
END_TEST

void add_tests(TCase *tests)
{
    if (getenv(MOVED)) {
        tcase_add_test(tests, own_data_is_where_it_was_installed);
        return;
    }
    tcase_add_test(tests, paths_are_joined_and_split);
    tcase_add_test(tests, a_path_is_read_from_the_file_that_holds_it);
    tcase_add_test(tests, the_way_between_folders_follows_links);
    tcase_add_test(tests, own_data_is_in_the_source_tree_unless_told);
    tcase_add_test(tests, a_copy_outside_the_build_tree_does_not_look_there);
}
