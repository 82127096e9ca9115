/* A material's dispersion: n and k, each as segments that hold over a range of wavelengths. */
#ifndef FRONT_MATERIAL_H
#define FRONT_MATERIAL_H

#include "front/preset_reader.h"

enum { MOST_COEFFICIENTS = 17, FORMULA_COUNT = 9, MOST_SEGMENTS = 32 };

enum segment_form { SEGMENT_CONSTANT, SEGMENT_LOSS, SEGMENT_FORMULA, SEGMENT_TABLE };

struct index_row {
    double wavelength, value;
    int line;
};

struct segment {
    enum segment_form form;
    bool is_k;
    bool expects_k; /* n: the same data give k too, at least somewhere */
    double shortest, longest;
    double value;       /* a constant; or the power loss per metre, 4 pi k / wavelength */
    double measured_at; /* a constant: the wavelength of its one measurement, or 0 */
    bool typical;       /* a constant that no source backs */
    int formula;        /* 1 to 9, as refractiveindex.info numbers them */
    double coefficient[MOST_COEFFICIENTS];
    size_t row_count;
    struct index_row *rows;
    bool by_frequency; /* a table: straight between rows in frequency, not in wavelength */
};

/* Where segments overlap, the first holds. */
struct dispersion {
    int count;
    struct segment segment[MOST_SEGMENTS];
};

extern const char *const formula_names[FORMULA_COUNT];

/* Takes a copy of `segment`. A table, whose rows lie in the preset's arena, is put in order, has
 * its repeated rows averaged, and gets its range. */
bool material_add(const struct preset_reader *reader, struct segment segment);
/* Once all are added: refuses a material with no n, and fills in its range and facts. */
bool material_finish(const struct preset_reader *reader);

/* n by a formula, with the wavelength in micrometres. NAN where n^2 is negative. */
double material_formula(int formula, const double c[MOST_COEFFICIENTS], double micrometres);

/* What the first column of a table holds. */
struct axis {
    double scale;
    bool inverse; /* the wavelength is scale / value, rather than scale * value */
};

/* False unless `unit` is one of wavelength, frequency, wavenumber or photon energy. */
bool axis_of_unit(const char *unit, struct axis *axis);
double axis_wavelength(struct axis axis, double value);
/* The power loss per metre that one `unit` ("/cm", "dB/mm") stands for. */
bool loss_of_unit(const char *unit, double *scale);

#endif
