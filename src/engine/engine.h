/* The engine as the passes see it: simulating a build, perfect or with errors. */
#ifndef ENGINE_ENGINE_H
#define ENGINE_ENGINE_H

#include "base/random.h"
#include "ir/dataset.h"
#include "ir/fab.h"
#include "ir/results.h"

/* Threads and cached kernels for one design. */
struct engine;

/* `design`, `media` [stack] and `diag` are borrowed. `threads` is 0 for all processors. */
struct engine *engine_new(const struct design *design, const struct medium *media, int threads,
                          struct diag *diag);
void engine_free(struct engine *engine);
/* Caps the memory of the whole run: past it, fields are recomputed rather than kept. */
void engine_limit_memory(struct engine *engine, double bytes);

/* What the light passes through. */
struct build {
    const struct model *model; /* the masks, unless there are surfaces; the channels' weights */
    const struct surface *surfaces; /* [stack][layer], at `samples`; or NULL */
    int samples;                    /* across a neuron; 0 is 1 */
    bool thick;
};

/* One built unit, drawn at random. With the same stream, each error keeps its direction whatever
 * the sizes are, so that sweeps are smooth. */
struct unit {
    struct error_sizes errors;
    struct random stream;
    int only_layer; /* placement errors apply to this layer alone, counting from 1; 0 for all */
};

/* What to measure besides the figures. A zeroed struct asks for nothing more. */
struct score_request {
    bool efficiency;       /* efficiency and contrast, which cost extra; otherwise they are NAN */
    uint16_t *predictions; /* [image] */
    float *readings;       /* [image][reading], as shares of the light falling on the object */
    const char *task;      /* report progress under this name */
};

/* Scores images of any shape. `unit` is NULL for a perfect build. False on error or interrupt. */
bool engine_score(struct engine *engine, const struct build *build, const struct unit *unit,
                  const struct images *images, struct score_request request,
                  struct figures *figures);

/* Follows each image through a perfect build. The arrays of `traces` [image] go in `arena`. */
bool engine_trace(struct engine *engine, const struct build *build, const struct images *images,
                  struct arena *arena, struct trace *traces);

/* Seconds that engine_score would take, by a model of its cost that uses no clock. */
double engine_score_cost(const struct engine *engine, const struct build *build,
                         const struct images *images);

#endif
