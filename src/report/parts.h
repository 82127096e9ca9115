/* The parts of a train in words, for the build sheet, the page and the terminal. All of it is plain
 * text, and may hold a name that the user gave. */
#ifndef REPORT_PARTS_H
#define REPORT_PARTS_H

#include "base/json.h"
#include "base/units.h"
#include "ir/design.h"

/* Whether <layers> could have written it: equal, trained layers in opaque stops, apart in air. */
bool train_is_stack(const struct design *design);
bool train_has_lens(const struct optics *optics);
bool train_has_medium(const struct optics *optics);
int train_reflections(const struct optics *optics);
bool train_has_open_layer(const struct layers_spec *layers);
/* "2 layers, 1 lens and 1 mirror". */
void train_count_parts(const struct optics *optics, struct strbuf *text);

/* Whether it has parts of this kind, other than layers, and gives them no error at all. */
bool train_takes_as_perfect(const struct design *design, enum component_kind kind);
/* Adds `before`, "every lens and mirror" and `after`; or nothing, if there are no such parts. */
void train_name_perfect(const struct design *design, const char *before, const char *after,
                        struct strbuf *text);

/* "Lens 2". The place -1 is the object, and `optics->count` the output plane. */
struct shown part_title(const struct optics *optics, int place);
/* Air is only the distance between parts, unless it is where a medium ends. */
bool part_is_listed(const struct optics *optics, int place);

struct lettering {
    struct shown (*length)(double metres);
    const char *times;   /* between a width and a height */
    const char *between; /* two facts */
};
/* Each value that it has: "focal length 100 mm, diameter 25 mm". */
void part_describe(const struct design *design, int place, struct lettering lettering,
                   struct strbuf *text);

const char *modulation_name(enum modulation modulation);
/* On the part: its neurons, with as much of an open surround as light uses. */
struct vec2 layer_clear_size(const struct layer *layer);

/* "paraxial" or "exact": how light is carried to a plane. */
const char *plane_method(const struct plane *plane);
/* Adds the array "planes". */
void planes_json(const struct optics *optics, struct json_cursor root);

#endif
