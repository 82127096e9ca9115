/* The front end: design files and presets to a checked design. */
#ifndef FRONT_FRONT_H
#define FRONT_FRONT_H

#include "base/strbuf.h"
#include "ir/dataset.h"
#include "ir/design.h"
#include "ir/fab.h"

/* Reads a design, applies `settings` ("element.attribute=value"), merges presets and fills in
 * defaults. Reports every error that it can find. Free the design even on failure. */
bool front_read(const char *path, const char *const *settings, int setting_count,
                struct design *design, struct diag *diag);

/* Finishes what depends on the data (the detectors' layout, the picture's pixels), and checks the
 * rules of geometry and optics. `media` is [stack]. Either may be NULL after an earlier error:
 * the rules that do not need it are still checked. */
bool front_finish(struct design *design, const struct dataset *data, const struct medium *media,
                  struct diag *diag);

/* The design as compiled, for resolved.xml in `directory`: front_read gives the same design back,
 * to the last bit, whatever has become of the presets. */
void front_resolve(const struct design *design, const char *directory, struct strbuf *xml);

/* A commented design for "thz", "slm" or "litho"; NULL for another word. */
const char *front_template(const char *kind);

#endif
