/* Presets: the materials, printers, SLMs and lithography processes in materials/, or in a user's
 * own file. d2nnc-material(5) gives the formats. All values are SI; loss is n + ik with k >= 0. */
#ifndef FRONT_PRESETS_H
#define FRONT_PRESETS_H

#include "ir/design.h"

enum preset_kind {
    PRESET_MATERIAL,
    PRESET_PRINTER,
    PRESET_SLM,
    PRESET_LITHOGRAPHY,
    PRESET_ANY /* only to ask with */
};

/* The presets that hold the typical errors of lithography, for which a design names none. */
#define PRESET_BINARY_LITHOGRAPHY "binary-lithography"
#define PRESET_GREYSCALE_LITHOGRAPHY "greyscale-lithography"

/* One line of a preset as a person reads it: "pitch", "8 um". */
struct preset_fact {
    const char *key, *value;
};

struct preset {
    struct arena arena; /* owns every pointer below: copy what must outlive the preset */
    enum preset_kind kind;
    const char *name;                  /* the file's name, less folder and extension */
    const char *path;                  /* absolute */
    const char *title, *source, *note; /* "" when the file has none */
    const char *aliases;               /* its other names, with commas between; or "" */

    double shortest, longest;      /* a material: the ends of its data, which may have gaps */
    const char *ranges;            /* a material: "210 nm to 6.7 um, 2.4 THz to 6 THz" */
    struct dispersion *dispersion; /* a material: for preset_index */
    /* A printer: layer_height, first_layer, least_pitch, distorted_pitch, bed and technology. */
    struct print_spec print;
    double thinnest_layer, thickest_layer; /* that it can print */
    /* An SLM: pixels, pitch, bits, polarisation, sign, grey_2pi and zero_order. In both, what the
     * file does not give is 0 or NULL. */
    struct slm_spec slm;
    unsigned formats; /* an SLM: those that its program loads, of enum format; or 0 */
    /* The errors that it brings; 0 where the file gives none. A material gives `index` at most. */
    struct error_sizes typical;

    int fact_count; /* everything but the name, title, source and note, for showing */
    struct preset_fact *facts;
};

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
