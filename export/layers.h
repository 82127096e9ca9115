/* Questions that emitters ask about the layers of a train. */
#ifndef EXPORT_LAYERS_H
#define EXPORT_LAYERS_H

#include "base/strbuf.h"
#include "ir/design.h"

/* Whether an earlier layer has the same, so that a rule need not say the same thing again. */
bool layer_repeats_pitch(const struct design *design, int layer);
bool layer_repeats_pixels(const struct design *design, int layer);

bool layer_is_open(const struct design *design, int layer);
int layers_open(const struct design *design);
/* The size of a layer's pixels with the part of an open surround that light uses, in metres. */
struct vec2 layer_used_size(const struct design *design, int layer);

int train_count(const struct design *design, enum component_kind kind);
/* If the train has mirrors, adds to a sheet what its views then mean. */
void train_sheet_mirrors(const struct design *design, struct strbuf *text);

#endif
