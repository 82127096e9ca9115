/* Loads a data set and shows what was read, for the tests that have an outside judge.
 * Usage: dump DATA [KEY=VALUE]...   DATA is a path, or "name:" and a data set's name. The keys are
 * the attributes of <data>, with task, seed, sensor, and out (a prefix for the sets' bytes). */
#include "data/data.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_diagnostic(void *user, const d2nnc_diagnostic *diagnostic)
{
    static const char *const severity[] = {"note", "warning", "error"};
    fprintf(user, "%s:%d: %s: %s [%s]\n", diagnostic->file ? diagnostic->file : "",
            diagnostic->line, severity[diagnostic->severity], diagnostic->message,
            diagnostic->hint ? diagnostic->hint : "");
}

static const char *text_option(char **arguments, const char *key)
{
    for (size_t length = strlen(key); *arguments; arguments++)
        if (strncmp(*arguments, key, length) == 0 && (*arguments)[length] == '=')
            return *arguments + length + 1;
    return NULL;
}

static long option(char **arguments, const char *key, long otherwise)
{
    const char *text = text_option(arguments, key);
    return text ? strtol(text, NULL, 10) : otherwise;
}

static bool save(const char *prefix, const char *set, const char *what, const void *bytes,
                 size_t count)
{
    if (!prefix || !bytes)
        return true;
    char *path = mem_printf("%s%s.%s", prefix, set, what);
    FILE *file = path ? fopen(path, "wb") : NULL;
    mem_free(path);
    if (!file)
        return false;
    bool ok = fwrite(bytes, 1, count, file) == count;
    return fclose(file) == 0 && ok;
}

static bool show(const char *prefix, const char *set, const struct images *images)
{
    size_t count = images->count;
    printf("%s %zu %d %d %d %d\n", set, count, images->shape.rows, images->shape.columns,
           images->target_shape.rows, images->target_shape.columns);
    return save(prefix, set, "grey", images->grey, count * shape_area(images->shape)) &&
           save(prefix, set, "value", images->value,
                count * shape_area(images->shape) * sizeof *images->value) &&
           save(prefix, set, "label", images->label, count * sizeof *images->label) &&
           save(prefix, set, "target", images->target, count * shape_area(images->target_shape));
}

static struct design design_from(const char *source, char **options)
{
    bool named = strncmp(source, "name:", 5) == 0;
    int sensor = (int)option(options, "sensor", 0);
    return (struct design){.path = "design.xml",
                           .seed = option(options, "seed", 1),
                           .task = text_option(options, "task") ? TASK_IMAGE : TASK_CLASSIFY,
                           .sensor.pixels = {sensor, sensor},
                           .data = {.dataset = named ? source + 5 : NULL,
                                    .path = named ? NULL : source,
                                    .targets = text_option(options, "targets"),
                                    .validation = option(options, "validation", -1),
                                    .validation_share = -1,
                                    .train_limit = option(options, "train-limit", 0),
                                    .test_limit = option(options, "test-limit", 0),
                                    .transpose = (int)option(options, "transpose", -1),
                                    .invert = option(options, "invert", 0)}};
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return D2NNC_BAD_USAGE;
    struct design design = design_from(argv[1], argv + 2);
    struct diag diag = {.callbacks = {.diagnostic = print_diagnostic, .user = stderr}};
    struct dataset data;
    if (data_load(&design, NULL, &data, &diag)) {
        const char *prefix = text_option(argv + 2, "out");
        if (!show(prefix, "train", &data.train) || !show(prefix, "validation", &data.validation) ||
            !show(prefix, "test", &data.test))
            diag.status = D2NNC_SYSTEM_FAILURE;
        printf("%016llx %016llx\n", (unsigned long long)data.fingerprint,
               (unsigned long long)data.test_fingerprint);
        for (int c = 0; c < data.class_count; c++)
            puts(data.class_names[c]);
    }
    dataset_free(&data);
    diag_free(&diag);
    return (int)diag.status;
}
