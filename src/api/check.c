/* Checking a design: what it amounts to, and what compiling it will take. */
#include "api/call.h"

#include "base/numeric.h"
#include "base/pool.h"
#include "pipeline/pipeline.h"
#include "report/summary.h"

static void describe_stack(struct call *call)
{
    const struct design *design = &call->project.design;
    const struct layers_spec *layers = &design->layers;
    const char *process = backend_for(design->process)->name;
    int levels = call->project.media[0].levels;
    strbuf_printf(&call->text, "%s meets the design rules.\n\n", design->path);
    if (layers->count > 0)
        strbuf_printf(&call->text, "layers       %d of %d x %d pixels of %s, in a length of %s\n",
                      layers->count, layers->pixels.columns, layers->pixels.rows,
                      show_length(layers->pitch).text,
                      show_length(design_z(design, layers->count)).text);
    strbuf_printf(&call->text, "process      %s", process);
    if (levels)
        strbuf_printf(&call->text, ", with %d levels", levels);
    strbuf_puts(&call->text, "\n");
    json_add_string(call->json, "name", design->name);
    json_add_string(call->json, "process", process);
    json_add_integer(call->json, "layers", layers->count);
    json_add_integer(call->json, "levels", levels);
}

static void describe_data(struct call *call)
{
    const struct dataset *data = &call->project.data;
    strbuf_printf(&call->text, "data         %s training, %s validation and %s test images",
                  show_count((double)data->train.count).text,
                  show_count((double)data->validation.count).text,
                  show_count((double)data->test.count).text);
    if (call->project.design.task == TASK_CLASSIFY)
        strbuf_printf(&call->text, "; %d classes", data->class_count);
    strbuf_puts(&call->text, "\n");
    struct json_cursor object = json_add_object(call->json, "data");
    json_add_integer(object, "train", (long long)data->train.count);
    json_add_integer(object, "validation", (long long)data->validation.count);
    json_add_integer(object, "test", (long long)data->test.count);
    json_add_strings(object, "classes", data->class_names, (size_t)data->class_count);
}

static void describe_cost(struct call *call)
{
    const struct project *project = &call->project;
    const struct estimate *estimate = &project->estimate;
    int threads = pool_threads_for(call->request.threads);
    struct json_cursor object = json_add_object(call->json, "estimate");
    struct json_cursor passes = json_add_object(object, "passes");
    double total = 0, allowed = project_memory(project), bytes = MIN(estimate->bytes, allowed);
    strbuf_printf(&call->text, "\nEstimated for %d thread%s:\n", threads, threads == 1 ? "" : "s");
    for (int pass = 0; pass < PASS_COUNT; pass++) {
        if (!pipeline_includes(project, pass))
            continue;
        total += estimate->seconds[pass];
        strbuf_printf(&call->text, "  %-10s %s\n", pass_name(pass),
                      show_duration(estimate->seconds[pass]).text);
        json_add_number(passes, pass_name(pass), estimate->seconds[pass]);
    }
    strbuf_printf(&call->text, "time         %s\nmemory       %s, of %s allowed\n",
                  show_duration(total).text, show_bytes(bytes).text, show_bytes(allowed).text);
    json_add_integer(object, "threads", threads);
    json_add_number(object, "seconds", total);
    json_add_number(object, "bytes", round(bytes));
    json_add_number(object, "least_bytes", round(estimate->least_bytes));
    json_add_number(object, "allowed_bytes", allowed);
}

d2nnc_status d2nnc_check(const char *design, const d2nnc_options *options, d2nnc_result **result)
{
    struct call call;
    if (call_begin(&call, options) && call_needs(&call, design, "design") &&
        project_load(&call.project, design)) {
        describe_stack(&call);
        describe_data(&call);
        describe_cost(&call);
    }
    return call_end(&call, result);
}
