/* Templates for cutting foil: SVG at 1:1, with closed paths that a cutter can follow. */
#ifndef EXPORT_PRINT_FOIL_H
#define EXPORT_PRINT_FOIL_H

#include "base/strbuf.h"
#include "export/print/relief.h"

/* Draws foil wherever the relief has material. A failure shows in `svg->failed`. */
void foil_template(const struct relief *relief, const char *title, struct strbuf *svg);

#endif
