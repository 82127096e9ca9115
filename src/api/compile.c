/* The calls that run passes: compile, verify and tolerance. */
#include "api/call.h"

#include "pipeline/altered.h"
#include "pipeline/pipeline.h"
#include "pipeline/publish.h"
#include "report/devices.h"
#include "report/summary.h"

static void name_file(struct call *call, const char *what, const char *name)
{
    const char *path = project_path(&call->project, name);
    if (path)
        strbuf_printf(&call->text, "%-13s%s\n", what, path);
}

static void name_files(struct call *call)
{
    struct project *project = &call->project;
    if (!project->folder)
        return;
    strbuf_puts(&call->text, "\n");
    if (project->compiling && project->shown[PASS_EMIT]) {
        strbuf_printf(&call->text, "%-13s%s\n", "Files", project->directory);
        name_file(call, "Build sheet", SHEET_FILE);
    } else if (project->compiling) {
        name_file(call, "Model", STATE_FILE);
    }
    name_file(call, "Report", REPORT_HTML_FILE);
}

static void conclude(struct call *call, enum pass last)
{
    struct results results = publish_results(&call->project);
    struct report report = publish_view(&call->project, &results);
    report_summary(&report, &call->text);
    strbuf_puts(&call->text, "\nComputed on ");
    report_devices_text(&report, &call->text, strbuf_puts);
    strbuf_puts(&call->text, ".\n");
    name_files(call);
    publish_json(&call->project, call->json);
    if (last == PASS_VERIFY)
        altered_report_damage(&call->project);
    pipeline_accept(&call->project, last);
}

d2nnc_status d2nnc_compile(const char *design, const char *folder, const d2nnc_options *options,
                           d2nnc_result **result)
{
    struct call call;
    if (call_begin(&call, options) && call_needs(&call, design, "design") &&
        call_needs(&call, folder, "output folder") &&
        pipeline_compile(&call.project, design, folder))
        conclude(&call, PASS_TOLERANCE);
    return call_end(&call, result);
}

static d2nnc_status repeat(enum pass pass, const char *folder, const d2nnc_options *options,
                           d2nnc_result **result)
{
    struct call call;
    if (call_begin(&call, options) && call_needs(&call, folder, "compiled folder") &&
        pipeline_repeat(&call.project, folder, pass))
        conclude(&call, pass);
    return call_end(&call, result);
}

d2nnc_status d2nnc_verify(const char *folder, const d2nnc_options *options, d2nnc_result **result)
{
    return repeat(PASS_VERIFY, folder, options, result);
}

d2nnc_status d2nnc_tolerance(const char *folder, const d2nnc_options *options,
                             d2nnc_result **result)
{
    return repeat(PASS_TOLERANCE, folder, options, result);
}
