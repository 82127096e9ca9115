/* BUILD.txt describes the files beside it, whatever a later command supposes with --set. So only
 * the compile that vouches for those files writes all of it. Other commands renew its tolerances,
 * whose budget is the report's or none. */
#include "pipeline/publish.h"

#include "base/text.h"
#include "front/front.h"

#include <string.h>

#define HEADING "\nTolerances\n"

enum { MOST_BYTES = 1 << 26 };

struct span {
    size_t start, end;
};

/* The heading and the indented lines under it. Empty if the sheet has none. */
static struct span find_tolerances(const char *sheet)
{
    const char *start = strstr(sheet, HEADING);
    if (!start)
        return (struct span){0, 0};
    const char *end = start + strlen(HEADING);
    while (end[strspn(end, "\n")] == ' ') {
        end += strspn(end, "\n");
        end += strcspn(end, "\n");
        end += *end == '\n';
    }
    return (struct span){(size_t)(start - sheet), (size_t)(end - sheet)};
}

static bool splice(struct project *project, const char *fresh, struct strbuf *text)
{
    struct strbuf old = {0};
    const char *path = project_path(project, SHEET_FILE);
    bool ok = path && text_read(path, MOST_BYTES, &old, project->diag);
    const char *kept = strbuf_text(&old);
    struct span from = find_tolerances(fresh), into = find_tolerances(kept);
    strbuf_append(text, kept, into.start);
    if (into.end)
        strbuf_append(text, fresh + from.start, from.end - from.start);
    strbuf_puts(text, kept + into.end);
    strbuf_free(&old);
    return ok;
}

static bool same_errors(const struct error_sizes *a, const struct error_sizes *b)
{
    for (int kind = 0; kind < ERROR_COUNT; kind++)
        if (a->size[kind] != b->size[kind])
            return false;
    return a->noise_is_power == b->noise_is_power;
}

static bool sets_only_the_analysis(const struct request *request)
{
    for (int i = 0; i < request->setting_count; i++) {
        struct request one = {.settings = request->settings + i, .setting_count = 1};
        if (!request_sets(&one, "tolerances.") && !request_sets(&one, "verify."))
            return false;
    }
    return true;
}

/* Gives `view` the tolerances that were compiled, and no budget that was found for others. */
static bool undo_settings(struct project *view)
{
    struct diag quiet = {0};
    struct design compiled;
    (void)front_read(view->design.path, NULL, 0, &compiled, &quiet);
    bool ok = quiet.status != D2NNC_SYSTEM_FAILURE || diag_no_memory(view->diag);
    view->shown[PASS_TOLERANCE] &=
        sets_only_the_analysis(view->request) &&
        same_errors(&view->design.tolerances.errors, &compiled.tolerances.errors);
    view->design.tolerances = compiled.tolerances;
    design_free(&compiled);
    diag_free(&quiet);
    return ok;
}

bool sheet_publish(struct project *project, struct strbuf *text)
{
    bool supposed = !project->compiling && project->request->setting_count;
    bool whole = (project->compiling && project->shown[PASS_EMIT]) ||
                 !folder_holds(project->folder, SHEET_FILE);
    if (whole && supposed)
        return folder_withdraw(project->folder, SHEET_FILE);
    struct project view = *project;
    for (int pass = 0; pass < MODEL_PASSES; pass++)
        view.shown[pass] = project->state.results.pass[pass].done;
    if (supposed && !undo_settings(&view))
        return false;
    struct strbuf fresh = {0};
    sheet_write(&view, whole ? text : &fresh);
    text->failed |= fresh.failed;
    bool ok = (whole || splice(project, strbuf_text(&fresh), text)) &&
              project_write(project, SHEET_FILE, text);
    strbuf_free(&fresh);
    return ok;
}
