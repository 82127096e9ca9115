/* What the tests of the library share. */
#include "tests/api/fixture.h"

#include "base/folder.h"
#include "base/numeric.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

d2nnc_options fixture_options(void)
{
    return (d2nnc_options){.threads = 1, .callbacks = test_diag()->callbacks};
}

const char *fixture_folder(long attempt)
{
    char name[32];
    snprintf(name, sizeof name, "attempt-%ld", attempt);
    return scratch(name);
}

const char *fixture_compile(const char *folder)
{
    d2nnc_options options = fixture_options();
    d2nnc_status status = d2nnc_compile(DESIGN, folder, &options, NULL);
    ck_assert_msg(status == D2NNC_OK, "status %d in %s: %.2000s", status, folder, test_messages());
    return folder;
}

static bool measure(const char *folder, struct file_record *record)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, record->name);
    return file_record_measure(path, record);
}

void assert_same_plates(const char *reference, const char *folder, bool all)
{
    /* A manifest vouches for the plates. */
    static const char *const names[] = {"manifest.json", "layer_01.stl", "layer_02.stl"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct file_record wanted = {.name = names[i]}, found = wanted;
        ck_assert(measure(reference, &wanted));
        bool there = measure(folder, &found);
        all |= there && i == 0;
        ck_assert_msg(there ? found.crc == wanted.crc : !all, "%s/%s differs", folder, names[i]);
    }
}

long fixture_stride(long count, long attempts)
{
    const char *asked = getenv("D2NNC_FAULT_STRIDE");
    long stride = asked ? strtol(asked, NULL, 10) : 0;
    return stride > 0 ? stride : count / attempts + 1;
}
