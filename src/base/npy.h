/* NumPy's .npy format, versions 1 to 3. */
#ifndef BASE_NPY_H
#define BASE_NPY_H

#include "base/folder.h"

#include <complex.h>

enum { NPY_MAX_DIMENSIONS = 8, NPY_MAX_HEADER = 4096 };

/* The layout of an array. */
struct npy {
    /* NumPy's letter: 'b' true or false, 'i' and 'u' whole, 'f' real, 'c' complex, 'S' bytes,
     * 'U' text, 'O' pickled objects; and 'V' for any other type. */
    char kind;
    int item_size;
    bool big_endian, fortran;
    int dimensions;
    size_t shape[NPY_MAX_DIMENSIONS];
    size_t header_size; /* where the items start */
};

/* Reads the header that `bytes` start with. Gives NULL, or what is wrong with it. */
const char *npy_parse(const uint8_t *bytes, size_t count, struct npy *array);
/* The number of items; SIZE_MAX if that overflows. */
size_t npy_count(const struct npy *array);
bool npy_is_real(const struct npy *array);
/* The value of an item of a real array. */
double npy_real(const struct npy *array, const uint8_t *item);
/* The same for an array that may be complex. */
double complex npy_complex(const struct npy *array, const uint8_t *item);
/* The nearest float, or an infinity past their range. */
float npy_single(double value);
/* Whether numbers in this machine's memory are big-endian. */
bool npy_host_is_big(void);
/* The shape as NumPy prints it: "(60000, 28, 28)". */
struct npy_shape_text {
    char text[24 * NPY_MAX_DIMENSIONS];
};
struct npy_shape_text npy_show_shape(const struct npy *array);

/* Writes `values` [row][column] as little-endian complex64. */
bool npy_write_complex(struct folder *folder, const char *name, int rows, int columns,
                       const float complex *values);
/* Reads finite numbers of any type and order, which must have this shape, into `values`. */
bool npy_read_complex(const char *path, int rows, int columns, float complex *values,
                      struct diag *diag);

#endif
