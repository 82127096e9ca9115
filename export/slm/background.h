/* What a frame shows round its layers. */
#ifndef EXPORT_SLM_BACKGROUND_H
#define EXPORT_SLM_BACKGROUND_H

#include "export/slm/panel.h"

/* A finer grating would throw light further, but crosstalk flattens it. */
enum { DUMP_PERIOD = 4 };

/* The periods of the gratings to a layer's left and right, and above and below it. */
struct background_gratings {
    struct vec2 beside, above;
};
/* Both are none where the background is flat. */
struct background_gratings background_round(const struct design *design, int layer);

/* Fills frame `number` with the background of the nearest of its layers. */
void background_fill(const struct slm_panel *panel, struct image *frame, int number);

#endif
