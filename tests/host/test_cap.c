/* Under a cap on the address space, our allocations fail before those of FFTW, which would abort.
 */
#include "base/mem.h"
#include "base/pool.h"
#include "tests/support/support.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

/* Takes all that there is, in a chain of ever smaller blocks. */
static void **exhaust(bool by_resizing)
{
    void **last = NULL;
    for (size_t size = 1 << 24; size >= 64; size /= 8) {
        for (void **block;
             (block = by_resizing ? mem_resize(NULL, size, 1) : mem_alloc(size, 1));) {
            *block = last;
            last = block;
        }
    }
    return last;
}

START_TEST(a_margin_is_left_for_other_libraries)
{
    if (getenv("D2NNC_SANITIZED") || access("/proc/self/statm", R_OK)) {
        skip("needs Linux, and no sanitizers");
        return;
    }
    struct rlimit cap = {150000000, 150000000};
    ck_assert_int_eq(setrlimit(_i % 2 ? RLIMIT_DATA : RLIMIT_AS, &cap), 0);
    void **chain = exhaust(_i / 2);
    void *theirs = malloc(4000000);
    bool survived = theirs;
    free(theirs);
    for (void **next; chain; chain = next) {
        next = *chain;
        mem_free(chain);
    }
    ck_assert(survived);
    ck_assert_ptr_null(pool_new(POOL_MOST_THREADS));
    struct pool *pool = pool_new(16);
    ck_assert_int_eq(pool_threads(pool), 16);
    pool_free(pool);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_margin_is_left_for_other_libraries, 0, 4);
}
