/* ONNX Runtime must give our scores, for every layer and head. It is run through $PYTHON. */
#include "nn/onnx.h"
#include "tests/nn/fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STATUS_SKIP = 77 };

static int run_script(const char *folder)
{
    const char *python = getenv("PYTHON");
    python = python && *python ? python : "python3";
    pid_t child = fork();
    if (child == 0) {
        execlp(python, python, SOURCEDIR "/tests/nn/run_onnx.py", folder, (char *)NULL);
        _exit(STATUS_SKIP);
    }
    int status = 0;
    ck_assert(child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status));
    return WEXITSTATUS(status);
}

static void save(int index, const char *ending, const void *bytes, size_t count)
{
    char name[32];
    snprintf(name, sizeof name, "%02d.%s", index, ending);
    scratch_file(name, bytes, count);
}

static void save_case(int index)
{
    struct fixture fixture;
    struct strbuf file = {0};
    fixture_open(&fixture, &head_cases[index], index % 2 ? 1 : 1e-9, NULL);
    fixture_loss(&fixture);
    head_predict(fixture.head, fixture.values, fixture.readings, fixture.count, fixture.scores);
    ck_assert(head_write_onnx(&fixture.design, fixture.values, &file));
    save(index, "onnx", file.data, file.length);
    save(index, "readings", fixture.readings, fixture.reading_count * sizeof(float));
    save(index, "scores", fixture.scores, fixture.score_count * sizeof(float));
    strbuf_free(&file);
    fixture_close(&fixture);
}

START_TEST(onnx_runtime_gives_our_scores)
{
    for (int i = 0; i < HEAD_CASES; i++)
        save_case(i);
    int status = run_script(scratch(""));
    if (status == STATUS_SKIP)
        fprintf(stderr, "skipped: $PYTHON has no onnxruntime\n");
    else
        ck_assert_int_eq(status, 0);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, onnx_runtime_gives_our_scores);
}
