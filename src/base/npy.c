/* NumPy's .npy format: a magic string, a Python dictionary that gives the layout, then the items.
 */
#include "base/npy.h"

#include "base/numeric.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

static const char magic[] = "\x93NUMPY";
enum { MAGIC_SIZE = 6, HEADER_ALIGNMENT = 64, LARGEST_NUMBER_SIZE = 16 };

static uint64_t unsigned_at(const uint8_t *bytes, int size, bool big_endian)
{
    uint64_t value = 0;
    for (int i = 0; i < size; i++)
        value = value << 8 | bytes[big_endian ? i : size - 1 - i];
    return value;
}

/* What follows `key`, its quote and its colon; NULL if the header has no such key. */
static const char *value_of(const char *header, const char *key)
{
    const char *at = strstr(header, key);
    if (!at)
        return NULL;
    at += strlen(key);
    at += strspn(at, "'\" ");
    return *at == ':' ? at + 1 + strspn(at + 1, " ") : NULL;
}

/* Too many digits give SIZE_MAX. */
static const char *scan_size(const char *at, size_t *value)
{
    for (*value = 0; *at >= '0' && *at <= '9'; at++)
        *value = *value < SIZE_MAX / 16 ? *value * 10 + (size_t)(*at - '0') : SIZE_MAX;
    return at;
}

static bool known_size(char kind, size_t size)
{
    switch (kind) {
    case 'b':
        return size == 1;
    case 'i':
    case 'u':
        return size == 1 || size == 2 || size == 4 || size == 8;
    case 'f':
        return size == 2 || size == 4 || size == 8;
    case 'c':
        return size == 8 || size == 16;
    case 'S':
    case 'U':
        return size >= 1 && size <= NPY_MAX_HEADER;
    default:
        return kind == 'O';
    }
}

static void parse_type(const char *at, struct npy *array)
{
    array->kind = 'V';
    array->item_size = 1;
    if (*at != '\'' && *at != '"')
        return;
    array->big_endian = *++at == '>';
    at += strspn(at, "<>|=");
    if (!*at)
        return;
    size_t size;
    scan_size(at + 1, &size);
    if (!known_size(*at, size))
        return;
    array->kind = *at;
    if (*at != 'O')
        array->item_size = (int)size * (*at == 'U' ? 4 : 1);
}

static bool parse_shape(const char *at, struct npy *array)
{
    if (*at++ != '(')
        return false;
    /* Python 2 wrote "28L". */
    while (*(at += strspn(at, " ,L")) != ')') {
        if (*at < '0' || *at > '9' || array->dimensions == NPY_MAX_DIMENSIONS)
            return false;
        at = scan_size(at, &array->shape[array->dimensions++]);
    }
    return true;
}

const char *npy_parse(const uint8_t *bytes, size_t count, struct npy *array)
{
    *array = (struct npy){0};
    if (count < MAGIC_SIZE + 6 || memcmp(bytes, magic, MAGIC_SIZE) != 0)
        return "it does not start as a NumPy array does";
    if (bytes[MAGIC_SIZE] < 1 || bytes[MAGIC_SIZE] > 3)
        return "its version of the NumPy format is not 1, 2 or 3";
    size_t start = MAGIC_SIZE + (bytes[MAGIC_SIZE] == 1 ? 4 : 6);
    size_t length = unsigned_at(bytes + MAGIC_SIZE + 2, (int)start - MAGIC_SIZE - 2, false);
    if (length > NPY_MAX_HEADER - start)
        return "its header is over 4096 bytes long";
    if (length > count - start)
        return "it ends within its header";
    char header[NPY_MAX_HEADER];
    memcpy(header, bytes + start, length);
    header[length] = '\0';
    const char *type = value_of(header, "descr");
    const char *order = value_of(header, "fortran_order");
    const char *shape = value_of(header, "shape");
    if (!type || !order || !shape || !parse_shape(shape, array))
        return "its header is damaged";
    parse_type(type, array);
    array->fortran = *order == 'T';
    array->header_size = start + length;
    return NULL;
}

size_t npy_count(const struct npy *array)
{
    size_t count = 1;
    for (int i = 0; i < array->dimensions; i++)
        if (__builtin_mul_overflow(count, array->shape[i], &count))
            return SIZE_MAX;
    return count;
}

bool npy_is_real(const struct npy *array)
{
    return array->kind == 'b' || array->kind == 'i' || array->kind == 'u' || array->kind == 'f';
}

static double float_from_bits(uint64_t bits, int size)
{
    if (size == 8) {
        double value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    if (size == 4) {
        uint32_t narrow = (uint32_t)bits;
        float value;
        memcpy(&value, &narrow, sizeof value);
        return value;
    }
    int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    if (exponent == 31)
        return NAN;
    double magnitude = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    return bits >> 15 ? -magnitude : magnitude;
}

double npy_real(const struct npy *array, const uint8_t *item)
{
    uint64_t bits = unsigned_at(item, array->item_size, array->big_endian);
    if (array->kind == 'f')
        return float_from_bits(bits, array->item_size);
    uint64_t all = UINT64_MAX >> (64 - 8 * array->item_size);
    if (array->kind == 'i' && bits > all / 2)
        return -(double)(all - bits) - 1;
    return (double)bits;
}

double complex npy_complex(const struct npy *array, const uint8_t *item)
{
    if (array->kind != 'c')
        return npy_real(array, item);
    struct npy half = {'f', array->item_size / 2, .big_endian = array->big_endian};
    return npy_real(&half, item) + npy_real(&half, item + half.item_size) * I;
}

float npy_single(double value)
{
    return fabs(value) > FLT_MAX ? (float)copysign(INFINITY, value) : (float)value;
}

bool npy_host_is_big(void)
{
    const uint16_t one = 1;
    return *(const uint8_t *)&one == 0;
}

struct npy_shape_text npy_show_shape(const struct npy *array)
{
    struct npy_shape_text shown = {"("};
    size_t length = 1;
    for (int i = 0; i < array->dimensions; i++)
        length += (size_t)snprintf(shown.text + length, sizeof shown.text - length, "%s%zu",
                                   i ? ", " : "", array->shape[i]);
    snprintf(shown.text + length, sizeof shown.text - length, array->dimensions == 1 ? ",)" : ")");
    return shown;
}

static void put_float(float value, uint8_t *bytes)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    for (int i = 0; i < 4; i++)
        bytes[i] = bits >> 8 * i & 255;
}

bool npy_write_complex(struct folder *folder, const char *name, int rows, int columns,
                       const float complex *values)
{
    struct sink *sink = sink_open(folder, name);
    if (!sink)
        return false;
    enum { LENGTH = 2 * HEADER_ALIGNMENT - MAGIC_SIZE - 4 };
    char dictionary[LENGTH];
    snprintf(dictionary, sizeof dictionary,
             "{'descr': '<c8', 'fortran_order': False, 'shape': (%d, %d), }", rows, columns);
    sink_write(sink, magic, MAGIC_SIZE);
    sink_write(sink, (uint8_t[]){1, 0, LENGTH, 0}, 4);
    sink_printf(sink, "%-*s\n", LENGTH - 1, dictionary);
    for (size_t i = 0; i < (size_t)rows * (size_t)columns; i++) {
        uint8_t item[8];
        put_float(crealf(values[i]), item);
        put_float(cimagf(values[i]), item + 4);
        sink_write(sink, item, sizeof item);
    }
    return sink_commit(sink);
}

static bool read_items(FILE *file, const char *path, const struct npy *array, float complex *values,
                       struct diag *diag)
{
    const char *hint = "save it again with numpy.save, or compile the design again";
    size_t rows = array->shape[0], columns = array->shape[1];
    if (fseek(file, (long)array->header_size, SEEK_SET))
        return diag_system(diag, path, "read");
    for (size_t i = 0; i < rows * columns; i++) {
        uint8_t item[LARGEST_NUMBER_SIZE];
        if (fread(item, array->item_size, 1, file) != 1)
            return diag_error(diag, IN_FILE(path), hint, "the file ends after %zu of %zu values", i,
                              rows * columns);
        size_t at = array->fortran ? i % rows * columns + i / rows : i;
        values[at] = (float complex)npy_complex(array, item);
        if (!isfinite(crealf(values[at])) || !isfinite(cimagf(values[at])))
            return diag_error(diag, IN_FILE(path), hint, "the value at [%zu, %zu] is not finite",
                              at / columns, at % columns);
    }
    return true;
}

static bool read_layout(FILE *file, const char *path, size_t rows, size_t columns,
                        struct npy *array, struct diag *diag)
{
    const char *hint = "save a complex array of [row, column] with numpy.save";
    uint8_t head[NPY_MAX_HEADER];
    const char *fault = npy_parse(head, fread(head, 1, sizeof head, file), array);
    if (fault)
        return diag_error(diag, IN_FILE(path), hint, "cannot read this array: %s", fault);
    if (array->kind != 'c' && !npy_is_real(array))
        return diag_error(diag, IN_FILE(path), hint, "this array does not hold numbers");
    if (array->dimensions != 2 || array->shape[0] != rows || array->shape[1] != columns)
        return diag_error(diag, IN_FILE(path), hint, "this array has shape %s, not (%zu, %zu)",
                          npy_show_shape(array).text, rows, columns);
    return true;
}

bool npy_read_complex(const char *path, int rows, int columns, float complex *values,
                      struct diag *diag)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        diag_fail_errno(diag, D2NNC_BAD_INPUT, path, "read");
        return false;
    }
    struct npy array;
    bool ok = read_layout(file, path, rows, columns, &array, diag) &&
              read_items(file, path, &array, values, diag);
    fclose(file);
    return ok;
}
