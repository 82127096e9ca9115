/* Plates of relief, and the medium that they stand in. */
#include "export/immersion.h"

double complex immersion_excess_index(const struct design *design, int channel)
{
    return material_index(&design->material, channel, 0) -
           material_index(optics_ambient(&design->optics, &design->layers), channel, 0);
}
