/* Where layers lie on the panel, and where their light goes. */
#ifndef EXPORT_SLM_LAYOUT_H
#define EXPORT_SLM_LAYOUT_H

#include "ir/design.h"

/* A rectangle of panel pixels, from its top left. */
struct region {
    int x, y;
    struct shape size;
};

/* Panel pixels across a neuron. */
int layout_bin(const struct design *design, int layer);
/* A layer's size in panel pixels. */
struct shape layout_size(const struct design *design, int layer);
/* Where a layer's neurons are in its frame; and those with the margin of an open surround. */
struct region layout_region(const struct design *design, int layer);
struct region layout_extent(const struct design *design, int layer);
/* The design's place for a layer, or else the centre of a frame of its own. */
struct slm_place layout_place(const struct design *design, int layer);
/* Whether no earlier layer shares this one's frame. */
bool layout_opens_frame(const struct design *design, int layer);
/* The index in a frame of the pixel at `column` and `row` of a layer, as the beam sees it. */
size_t layout_index(const struct design *design, const struct slm_place *place, int column,
                    int row);

/* The sine of the widest angle at which a layer's neurons send light. */
double layout_cone(const struct design *design, int stack, int layer);
/* How far from the axis a unit slope takes light on the way to a layer, or to the output: the gap,
 * where there is no lens. */
double layout_spread(const struct design *design, int stack, int layer);

/* A blazed grating is given by its periods in panel pixels, 0 for none along that axis. With
 * positive periods its delay rises to the right and upwards in the frame, and light turns that way.
 */
bool grating_present(struct vec2 periods);
/* Its shorter period; infinite for none. */
double grating_finest(struct vec2 periods);
/* Whether it turns light further than neurons can, which is as a period of two of them does. The
 * simulation cannot hold such light, and an iris can take it out. */
bool grating_leaves_the_band(const struct design *design, int layer, struct vec2 periods);
/* The delay gained with each column to the right (x), and with each row down (y). */
struct vec2 grating_step(struct vec2 periods);
/* The amplitude that its staircase of flat pixels sends into the first order. */
double grating_amplitude(struct vec2 periods);
/* The angles from the plain reflection to the first order, in the frame's x and y; NAN if that
 * order does not propagate. */
struct vec2 grating_deflection(const struct design *design, int stack, struct vec2 periods);

/* The number of layers that have a carrier. */
int layout_carriers(const struct design *design);

#endif
