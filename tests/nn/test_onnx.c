/* ONNX Runtime must give our scores, for every layer and head. It is run through $PYTHON. */
#include "nn/onnx.h"
#include "tests/nn/rig.h"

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
    struct rig rig;
    struct strbuf file = {0};
    rig_open(&rig, &head_cases[index], index % 2 ? 1 : 1e-9, NULL);
    rig_loss(&rig);
    head_predict(rig.head, rig.values, rig.readings, rig.count, rig.scores);
    ck_assert(head_write_onnx(&rig.design, rig.values, &file));
    save(index, "onnx", file.data, file.length);
    save(index, "readings", rig.readings, rig.reading_count * sizeof(float));
    save(index, "scores", rig.scores, rig.score_count * sizeof(float));
    strbuf_free(&file);
    rig_close(&rig);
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
