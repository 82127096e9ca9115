/* Gathering a project: from a design file, or from a compiled folder. */
#include "pipeline/project.h"

#include "base/machine.h"
#include "base/paths.h"
#include "base/pool.h"
#include "base/ranks.h"
#include "data/data.h"
#include "front/front.h"
#include "pipeline/keys.h"
#include "report/summary.h"

#include <math.h>
#include <string.h>

static bool describe_media(struct project *project)
{
    const struct design *design = &project->design;
    bool separate = design->source.masks == MASKS_SEPARATE;
    for (int stack = 0; stack < design_stacks(design); stack++) {
        project->prefix[stack] =
            separate ? arena_adopt(&project->arena, mem_printf("channel_%d/", stack + 1)) : "";
        if (!project->prefix[stack])
            return diag_no_memory(project->diag);
        /* Stacks mostly break a rule together, and one message for it is enough. */
        if (!backend_for(design->process)
                 ->describe(design, stack, &project->media[stack], project->diag))
            return false;
    }
    return true;
}

double project_memory(const struct project *project)
{
    double asked = project->request->memory;
    return asked > 0 ? fmin(asked, machine_memory()) : machine_memory();
}

static bool check_memory(struct project *project)
{
    const struct design *design = &project->design;
    struct estimate *estimate = &project->estimate;
    *estimate = passes_estimate(design, project->media, &project->data, project->request->threads);
    double allowed = project_memory(project);
    bool capped = allowed < machine_memory();
    if (estimate->least_bytes > allowed)
        return diag_error(project->diag, design_place(design, "layers.pixels"),
                          capped ? "raise --memory, or use fewer pixels, layers or channels"
                                 : "use fewer pixels, layers or channels, or a larger machine",
                          "this design needs at least %s of memory, and %s allows %s",
                          show_bytes(estimate->least_bytes).text,
                          capped ? "--memory" : "this machine", show_bytes(allowed).text);
    if (estimate->bytes > allowed)
        diag_note(project->diag, "to keep within %s, fields are recomputed, which is slower",
                  show_bytes(allowed).text);
    return true;
}

static const char *keep(struct project *project, char *text)
{
    if (!arena_adopt(&project->arena, text)) {
        (void)diag_no_memory(project->diag);
        return NULL;
    }
    return text;
}

static bool from_fits(struct project *project)
{
    const struct model *from = &project->from;
    struct model_shape shape = model_shape_for(&project->design);
    if (from->layers != shape.layers || from->pixels.columns != shape.pixels.columns ||
        from->pixels.rows != shape.pixels.rows)
        return diag_error(project->diag, design_place(&project->design, "layers"),
                          "--from needs the same count of layers and the same pixels",
                          "%s has %d layers of %dx%d pixels, and this design has %d of %dx%d",
                          project->from_path, from->layers, from->pixels.columns, from->pixels.rows,
                          shape.layers, shape.pixels.columns, shape.pixels.rows);
    if (from->stacks != 1 && from->stacks != shape.stacks)
        return diag_error(project->diag, design_place(&project->design, "source"),
                          "--from needs a model of one stack, or of as many as the design has",
                          "%s has %d stacks, and this design has %d", project->from_path,
                          from->stacks, shape.stacks);
    return true;
}

static bool load_from(struct project *project)
{
    const char *path = project->request->from;
    if (path_is_directory(path) && !(path = keep(project, path_join(path, STATE_FILE))))
        return false;
    if (!path_is_file(path))
        return diag_error(project->diag, IN_FILE(path),
                          "--from takes a " STATE_FILE ", or the folder that holds one",
                          "there is no such model");
    struct state state;
    bool ok = state_read(path, &state, project->diag) &&
              (model_copy(&project->from, state_model_before(&state, PASS_COUNT)) ||
               diag_no_memory(project->diag));
    state_free(&state);
    project->from_path = path;
    project->from_hash = ok ? key_of_model(&project->from) : 0;
    return ok;
}

static bool read_design(struct project *project, const char *path)
{
    const struct request *request = project->request;
    return front_read(path, request->settings, request->setting_count, &project->design,
                      project->diag);
}

bool project_load(struct project *project, const char *design_path)
{
    struct design *design = &project->design;
    bool from = !project->request->from || load_from(project);
    if (!read_design(project, design_path))
        return false;
    bool media = describe_media(project);
    bool data = data_load(design, project->request->data_dir, &project->data, project->diag);
    bool rules = front_finish(design, data ? &project->data : NULL, media ? project->media : NULL,
                              project->diag);
    from = from && (!project->request->from || from_fits(project));
    bool memory = media && data && design_readings(design) && check_memory(project);
    return rules && memory && from;
}

/* Data that cannot be found from here are looked for where the compile found them, so that the
 * folder can be moved, and needs no --data-dir. */
static bool load_folder_data(struct project *project)
{
    struct data_spec *spec = &project->design.data;
    const char *location = project->state.outline.location, *data_dir = project->request->data_dir;
    bool remembered = path_is_directory(location) || path_is_file(location);
    bool changed = false;
    for (int i = 0; i < project->request->setting_count; i++)
        changed |= strstr(project->request->settings[i], "data.path") ||
                   strstr(project->request->settings[i], "data.dataset");
    if (remembered && !changed && spec->path && !path_is_directory(spec->path) &&
        !path_is_file(spec->path))
        spec->path = location;
    if (remembered && !changed && spec->dataset && !data_dir &&
        !(data_dir = keep(project, path_directory(location))))
        return false;
    if (!data_load(&project->design, data_dir, &project->data, project->diag))
        return false;
    if (project->data.class_count == project->state.outline.class_count)
        return true;
    return diag_error(project->diag, design_place(&project->design, "data"),
                      "compile the design again, to train it on these data",
                      "the model was trained on %d classes, and these data have %d",
                      project->state.outline.class_count, project->data.class_count);
}

static bool read_compiled(struct project *project)
{
    const char *model = project_path(project, STATE_FILE);
    const char *resolved = project_path(project, RESOLVED_FILE);
    if (!model || !resolved)
        return false;
    if (!path_is_file(model) || !path_is_file(resolved))
        return diag_error(project->diag, IN_FILE(project->directory),
                          "name the folder that `d2nnc design.xml -o FOLDER` wrote",
                          "this is not a compiled folder: it has no %s",
                          path_is_file(model) ? RESOLVED_FILE : STATE_FILE);
    bool state = state_read(model, &project->state, project->diag);
    bool design = read_design(project, resolved);
    project->design.compiled = true;
    return design && state;
}

static bool fits_model(struct project *project)
{
    if (model_shapes_equal(model_shape_for(&project->design),
                           model_shape_of(&project->state.model[PASS_TRAIN])))
        return true;
    return diag_error(
        project->diag, design_place(&project->design, "layers"),
        "a change of layers, pixels, channels, modulation or head needs a new compile",
        "the design does not have the shape of the model in %s", project->directory);
}

bool project_load_folder(struct project *project, const char *directory, bool images)
{
    project->directory = directory;
    if (!read_compiled(project))
        return false;
    for (int pass = 0; pass < PASS_COUNT; pass++) {
        struct pass_result *result = &project->state.results.pass[pass];
        project->shown[pass] = result->reused = result->done;
    }
    if (!images)
        project->data = project->state.outline;
    bool media = describe_media(project), data = !images || load_folder_data(project);
    return front_finish(&project->design, data ? &project->data : NULL,
                        media ? project->media : NULL, project->diag) &&
           media && data && fits_model(project);
}

static int surface_count(const struct design *design)
{
    return design_stacks(design) * design->layers.count;
}

void project_free(struct project *project)
{
    for (int i = 0; project->surfaces && i < surface_count(&project->design); i++)
        surface_free(&project->surfaces[i]);
    if (project->engine)
        engine_free(project->engine);
    folder_close(project->folder);
    state_free(&project->state);
    model_free(&project->from);
    for (int stack = 0; stack < MAX_CHANNELS; stack++)
        medium_free(&project->media[stack]);
    dataset_free(&project->data);
    design_free(&project->design);
    arena_free(&project->arena);
}

const char *project_path(struct project *project, const char *name)
{
    return keep(project, path_join(project->directory, name));
}

bool project_write(struct project *project, const char *name, const struct strbuf *text)
{
    if (text->failed)
        return diag_no_memory(project->diag);
    return folder_write(project->folder, name, text->data, text->length);
}

const struct model *project_model(const struct project *project)
{
    for (int pass = MODEL_PASSES - 1; pass >= 0; pass--)
        if (project->shown[pass])
            return &project->state.model[pass];
    return NULL;
}

struct stack project_stack(const struct project *project, int index, const struct model *model)
{
    return (struct stack){&project->design, &project->media[index], model, index,
                          project->prefix[index]};
}

struct job project_job(struct project *project)
{
    return (struct job){.design = &project->design,
                        .media = project->media,
                        .data = &project->data,
                        .engine = project->engine,
                        .diag = project->diag,
                        .results = &project->state.results};
}

bool project_start_engine(struct project *project)
{
    if (project->engine)
        return true;
    ranks_announce(project->diag, pool_threads_for(project->request->threads));
    project->engine =
        engine_new(&project->design, project->media, project->request->threads, project->diag);
    if (project->engine)
        engine_limit_memory(project->engine, project_memory(project));
    return project->engine;
}

bool project_find_altered(struct project *project)
{
    const struct state *state = &project->state;
    project->altered = ARENA_NEW(&project->arena, const char *, state->file_count);
    if (!project->altered)
        return diag_no_memory(project->diag);
    for (size_t i = 0; i < state->file_count; i++) {
        const char *name = state->files[i].name;
        if (strcmp(name, MANIFEST_FILE) == 0 ||
            file_record_holds(project->directory, &state->files[i]))
            continue;
        const char *path = project_path(project, name);
        if (!path)
            return false;
        project->altered[project->altered_count++] = name;
        diag_warning(project->diag, IN_FILE(project->directory),
                     "compiling the design again restores it, with no training", "%s %s", name,
                     path_is_file(path) ? "has been altered: its CRC differs from the manifest's"
                                        : "is in the manifest, but missing");
    }
    return true;
}

bool project_read_surfaces(struct project *project)
{
    const struct design *design = &project->design;
    if (project->surfaces)
        return true;
    if (!project->compiling && !project->shown[PASS_EMIT])
        return diag_error(project->diag, IN_FILE(project->directory),
                          "run the compile again, with no --stop-after before emit",
                          "the compile stopped before it wrote any fabrication files");
    project->surfaces = ARENA_NEW(&project->arena, struct surface, (size_t)surface_count(design));
    if (!project->surfaces)
        return diag_no_memory(project->diag);
    bool ok = true;
    for (int i = 0; i < surface_count(design) && !diag_interrupted(project->diag); i++) {
        struct stack stack = project_stack(project, i / design->layers.count, NULL);
        ok &= backend_for(design->process)
                  ->read(&stack, project->directory, i % design->layers.count,
                         pass_verify_samples(design), &project->surfaces[i], project->diag);
    }
    return ok && !diag_interrupted(project->diag);
}

struct build project_build(const struct project *project)
{
    const struct design *design = &project->design;
    bool verified = project->shown[PASS_VERIFY];
    bool thick = design->verify_model == OPTICS_AUTOMATIC
                     ? verified && project->state.results.verify.thick
                     : design->verify_model == OPTICS_THICK;
    return (struct build){.model = project_model(project),
                          .surfaces = project->surfaces,
                          .samples =
                              project->surfaces || verified ? pass_verify_samples(design) : 1,
                          .thick = thick && (project->surfaces || verified)};
}

/* One picture as a set of images. An imager's is given a dark target, which goes in `arena`. */
static bool lone_image(struct project *project, const uint8_t *grey, struct shape shape,
                       struct arena *arena, struct images *image)
{
    static const uint16_t label = 0;
    *image = (struct images){.count = 1, .shape = shape, .grey = grey, .label = &label};
    if (project->design.task != TASK_IMAGE)
        return true;
    image->target_shape = project->data.test.target_shape;
    image->target = ARENA_NEW(arena, uint8_t, shape_area(image->target_shape));
    return image->target || diag_no_memory(project->diag);
}

bool project_simulate(struct project *project, const uint8_t *grey, struct shape shape,
                      float *readings, uint16_t *predicted)
{
    struct arena arena = {0};
    struct images image;
    struct build build = project_build(project);
    struct score_request request = {.predictions = predicted, .readings = readings};
    struct figures figures;
    bool ok = lone_image(project, grey, shape, &arena, &image) && project_start_engine(project) &&
              engine_score(project->engine, &build, NULL, &image, request, &figures);
    arena_free(&arena);
    return ok;
}

bool project_trace(struct project *project, const uint8_t *grey, struct arena *arena,
                   struct trace *trace)
{
    struct images image;
    struct build build = project_build(project);
    return lone_image(project, grey, project->data.test.shape, arena, &image) &&
           project_start_engine(project) &&
           engine_trace(project->engine, &build, &image, arena, trace);
}
