/* Parts of relief, and the medium that they stand in. Plates stand in that which follows the first
 * layer, and a kit's objects in that which follows the object. */
#ifndef EXPORT_IMMERSION_H
#define EXPORT_IMMERSION_H

#include "base/strbuf.h"
#include "ir/design.h"

bool immersion_of_plates(const struct design *design);
/* The plates' n + ik less that of the medium that they displace. */
double complex immersion_excess_index(const struct design *design, int channel);
/* The n + ik of the medium round the object, and the n of the plates' material less its n. */
double complex immersion_object_index(const struct design *design, int channel);
double immersion_object_contrast(const struct design *design, int channel);

/* Refuses immersed plates that delay no more than their medium. `key` gives their index. */
bool immersion_check(const struct design *design, int channel, const char *key, struct diag *diag);
/* Add to a sheet what the plates, or a kit's reliefs, stand in; nothing for air. */
void immersion_sheet(const struct design *design, int channel, struct strbuf *text);
void immersion_sheet_objects(const struct design *design, int channel, struct strbuf *text);

#endif
