/* Reading the file of each layer that names one, with what is said of it placed in the design. */
#include "pipeline/given.h"

#include "base/numeric.h"
#include "base/paths.h"
#include "pipeline/mask_file.h"

#include <string.h>
#include <strings.h>

/* A diag that passes what it hears of a file on to the project's, at the line that names it. */
struct forwarder {
    struct diag diag, *to;
    struct place place;
};

static void forward(void *user, const d2nnc_diagnostic *said)
{
    struct forwarder *forwarder = user;
    const char *file = said->file ? said->file : "", *colon = said->file ? ": " : "";
    if (said->severity == D2NNC_ERROR)
        diag_fail(forwarder->to, forwarder->diag.status, forwarder->place, said->hint, "%s%s%s",
                  file, colon, said->message);
    else if (said->severity == D2NNC_WARNING) /* which the report keeps, so with no folder */
        diag_warning(forwarder->to, forwarder->place, said->hint, "%s%s%s", path_base(file), colon,
                     said->message);
    else
        diag_note(forwarder->to, "%s", said->message);
}

static bool is_interrupted(void *user)
{
    return diag_interrupted(((struct forwarder *)user)->to);
}

static bool check_name(const char *path, struct diag *diag)
{
    if (!path_is_file(path))
        return diag_error(diag, IN_FILE(path), "paths are relative to the design file",
                          "there is no such file");
    return mask_file_is_name(path) ||
           diag_error(diag, IN_FILE(path),
                      "save the mask in radians, as with numpy.save(\"mask.npy\", mask)",
                      "a layer's file is a .npy, a .npz or a .mat");
}

/* One stack serves for all. */
static void take_mask(struct model *given, int layer, const struct model *mask)
{
    size_t bytes = shape_area(given->pixels[layer]) * sizeof *given->phase;
    for (int stack = 0; stack < given->stacks; stack++) {
        size_t to = model_offset(given, stack, layer);
        size_t from = model_offset(mask, MIN(stack, mask->stacks - 1), 0);
        memcpy(given->phase + to, mask->phase + from, bytes);
        memcpy(given->amplitude + to, mask->amplitude + from, bytes);
    }
}

static bool read_layer(struct project *project, int layer, struct diag *diag)
{
    struct model *given = &project->given, mask = {0};
    const char *path = project->design.layers.list[layer].file;
    struct model_shape wanted = {given->stacks, .layers = 1, .pixels = {given->pixels[layer]}};
    bool ok = check_name(path, diag) && mask_file_read(path, wanted, &mask, diag);
    if (ok)
        take_mask(given, layer, &mask);
    model_free(&mask);
    for (int index = 0; ok && index < given->stacks; index++) {
        struct stack stack = project_stack(project, index, given);
        ok = mask_file_suits(path, &stack, layer, diag);
    }
    return ok;
}

static bool start_model(struct project *project)
{
    struct model_shape shape = model_shape_for(&project->design);
    shape.phase = shape.amplitude = true;
    shape.bias = false;
    shape.head = 0;
    return model_new(&project->given, shape) || diag_no_memory(project->diag);
}

bool given_stands(const struct project *project, int layer)
{
    const struct layer *own = &project->design.layers.list[layer];
    return own->file && (own->fixed || !project->request->from);
}

bool given_read(struct project *project)
{
    const struct design *design = &project->design;
    bool ok = true;
    for (int layer = 0; layer < design->layers.count; layer++) {
        if (!design->layers.list[layer].file)
            continue;
        if (!project->given.values && !start_model(project))
            return false;
        struct forwarder forwarder = {.diag.callbacks = {.diagnostic = forward,
                                                         .interrupted = is_interrupted,
                                                         .user = &forwarder},
                                      .to = project->diag,
                                      .place = design_layer_place(design, layer, "file")};
        ok &= read_layer(project, layer, &forwarder.diag);
        diag_free(&forwarder.diag);
        if (ok && project->request->from)
            diag_note(project->diag,
                      given_stands(project, layer)
                          ? "layer %d is fixed, so it keeps the mask of its file against --from"
                          : "layer %d starts from --from, and not from its file",
                      layer + 1);
    }
    return ok;
}

static bool names_a_mask(const char *setting)
{
    setting += strspn(setting, " \t");
    const char *dot = strchr(setting, '.');
    return strncasecmp(setting, "layer", strlen("layer")) == 0 && dot &&
           strncasecmp(dot + 1, "file", strlen("file")) == 0;
}

bool given_check_settings(struct project *project)
{
    const struct request *request = project->request;
    for (int i = 0; i < request->setting_count; i++)
        if (names_a_mask(request->settings[i]))
            return diag_error(project->diag, IN_FILE(project->directory),
                              "compile the design with that setting",
                              "a compiled folder has its masks already, so %s would do nothing",
                              request->settings[i]);
    return true;
}
