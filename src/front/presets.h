/* Presets: the materials, printers, SLMs and lithography processes in materials/, or in a user's
 * own file. d2nnc-material(5) gives the formats. All values are SI; loss is n + ik with k >= 0. */
#ifndef FRONT_PRESETS_H
#define FRONT_PRESETS_H

#include "front/preset.h"

/* The presets that hold the typical errors of lithography, for which a design names none. */
#define PRESET_BINARY_LITHOGRAPHY "binary-lithography"
#define PRESET_GREYSCALE_LITHOGRAPHY "greyscale-lithography"

/* "material", "printer", "slm" or "lithography". */
const char *preset_kind_name(enum preset_kind kind);

/* Whether `name` is a path, rather than the name of a preset in materials/. */
bool preset_is_path(const char *name);

/* Loads the preset `name`, whatever its case, or the file of that path, which is relative to the
 * file `beside` (NULL for the working folder). An unknown name is reported at `place`, with the
 * nearest known one. Free the preset even on failure. */
bool preset_load(enum preset_kind kind, const char *name, const char *beside, struct place place,
                 struct preset *preset, struct diag *diag);
void preset_free(struct preset *preset);

/* A material's index at a vacuum wavelength. Outside its range, or where k is negative, this is an
 * error at `place`. Where the material has n but no k, k is 0, and a warning says so if it is
 * likely to absorb. `k` is NULL when the caller has its own. */
bool preset_index(const struct preset *material, double wavelength, struct place place, double *n,
                  double *k, struct diag *diag);

/* L dn/dL and L dk/dL about a wavelength L at which preset_index holds, over `share` of it either
 * way, or as much of that as the data cover. */
void preset_slopes(const struct preset *material, double wavelength, double share, double *n_slope,
                   double *k_slope);

/* Every preset that has a name, by kind and then by name. */
struct preset_list {
    size_t count;
    struct preset *presets;
};

bool preset_list_load(struct preset_list *list, struct diag *diag);
void preset_list_free(struct preset_list *list);

#endif
