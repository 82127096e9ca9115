/* From a relief's heights to what each sheet does with its field, and the way back. */
#ifndef OPTICS_WAVE_SHEETS_H
#define OPTICS_WAVE_SHEETS_H

#include "optics/wave/plate.h"

/* `height` is a field on the window, whose real part is in slices. Both are false when memory runs
 * out. */
bool wave_sheets_set(struct wave_plate *plate, const struct lanes *height);
/* From the `sums` of wave_cross_back to the loss's slope by each height, as the real part of a
 * field on the window. */
bool wave_sheets_pull(const struct wave_plate *plate, const struct lanes *height,
                      const struct lanes *sums, struct lanes *slope);

#endif
