/* A part-filled slice has the mean permittivity for Ex and Ey, and the mean of its inverse for Ez.
 * Walls lie between the points, and are smoothed by just what undoes the sampling's gain: in the
 * inverse for the part of E that crosses the wall, and in the permittivity for those along it. */
#include "optics/wave/sheets.h"

#include "base/numeric.h"

#define SMOOTHING (1.0F / 24)
/* Of the permittivity's imaginary part, in the middle of the margin. */
#define MARGIN_LOSS 1.0

enum axis { ACROSS, DOWN };

/* One slice. Arrays are [row][column] on the whole grid. */
struct slice {
    struct arena arena;
    const struct wave_plate *plate;
    struct shape size;
    size_t count;
    float *height, *loss, *fill;
    float complex *mean, *wall, *values, *scratch;
};

static float complex inverse(float complex value)
{
    return conjf(value) * (1 / power_of(value));
}

static float margin_loss(int point, int window, int size)
{
    return point < window ? 0
                          : (float)(MARGIN_LOSS *
                                    square(sin(M_PI * (point - window + 1) / (size - window + 1))));
}

static bool slice_new(struct slice *slice, const struct wave_plate *plate,
                      const struct lanes *height)
{
    struct shape size = plate->grid.size, window = plate->grid.window;
    size_t count = shape_area(size);
    *slice = (struct slice){.plate = plate, .size = size, .count = count};
    float *real = slice->height = ARENA_NEW(&slice->arena, float, 3 * count);
    float complex *values = slice->mean = ARENA_NEW(&slice->arena, float complex, 4 * count);
    if (!real || !values)
        return false;
    slice->loss = real + count;
    slice->fill = real + 2 * count;
    slice->wall = values + count;
    slice->values = values + 2 * count;
    slice->scratch = values + 3 * count;
    for (int row = 0, i = 0; row < size.rows; row++) {
        for (int column = 0; column < size.columns; column++, i++) {
            slice->loss[i] = fmaxf(margin_loss(column, window.columns, size.columns),
                                   margin_loss(row, window.rows, size.rows));
            if (column < window.columns && row < window.rows)
                real[i] = crealf(field_get(height, field_index(window, column, row)));
        }
    }
    return true;
}

/* It is its own transpose. */
static void smooth(const struct slice *slice, enum axis axis, const float complex *restrict from,
                   float complex *restrict to)
{
    size_t columns = slice->size.columns, rows = slice->size.rows;
    for (size_t row = 0; row < rows; row++, to += columns) {
        const float complex *own = from + row * columns;
        const float complex *above = from + (row + rows - 1) % rows * columns;
        const float complex *below = from + (row + 1) % rows * columns;
        for (size_t i = 0; axis == DOWN && i < columns; i++)
            to[i] = own[i] + SMOOTHING * (above[i] + below[i] - 2 * own[i]);
        for (size_t i = 0; axis == ACROSS && i < columns; i++)
            to[i] = own[i] + SMOOTHING * (own[i ? i - 1 : columns - 1] +
                                          own[i + 1 < columns ? i + 1 : 0] - 2 * own[i]);
    }
}

static void invert(const struct slice *slice, float complex *values)
{
    for (size_t i = 0; i < slice->count; i++)
        values[i] = inverse(values[i]);
}

/* What a whole slice adds to the permittivity; or for Ez, to its inverse. */
static float complex contrast_of(const struct wave_plate *plate, int part)
{
    double complex solid = plate->matter.index * plate->matter.index;
    return (float complex)((part == WAVE_PARTS ? 1 / solid : solid) - 1);
}

/* Whose walls a part of E crosses. Ez crosses none. */
static enum axis axis_of(const struct wave_plate *plate, int part)
{
    return part == plate->matter.along_y ? ACROSS : DOWN;
}

static void cut(const struct slice *slice, int index)
{
    for (size_t i = 0; i < slice->count; i++)
        slice->fill[i] = (float)clamp(slice->height[i] - (float)index, 0, 1);
}

/* Leaves in `values` the permittivity that a part meets, and the steps to it in `mean` and `wall`.
 */
static void find_permittivity(const struct slice *slice, int part)
{
    float complex contrast = contrast_of(slice->plate, part);
    enum axis axis = axis_of(slice->plate, part);
    for (size_t i = 0; i < slice->count; i++) {
        float complex mixed = 1 + slice->fill[i] * contrast, loss = slice->loss[i] * I;
        slice->mean[i] = part == WAVE_PARTS ? inverse(mixed) + loss : inverse(mixed + loss);
    }
    smooth(slice, axis, slice->mean, slice->wall);
    if (part < WAVE_PARTS)
        invert(slice, slice->wall);
    smooth(slice, axis == ACROSS ? DOWN : ACROSS, slice->wall, slice->values);
}

/* A sheet over its field. */
static float complex susceptibility(float complex permittivity, float complex background, int part)
{
    return part < WAVE_PARTS ? permittivity - background : 1 - background * inverse(permittivity);
}

bool wave_sheets_set(struct wave_plate *plate, const struct lanes *height)
{
    struct slice slice;
    bool ok = slice_new(&slice, plate, height);
    float complex background = (float complex)plate->background;
    for (int index = 0; ok && index < plate->grid.slices; index++) {
        cut(&slice, index);
        for (int part = 0; part < SHEET_PARTS; part++) {
            float complex local =
                part < WAVE_PARTS ? plate->constants.local : plate->constants.local_z;
            find_permittivity(&slice, part);
            for (size_t i = 0; i < slice.count; i++) {
                float complex own = susceptibility(slice.values[i], background, part);
                slice.values[i] = own * inverse(1 - local * own);
            }
            hop_set_products(plate->sheets[index][part], slice.values);
        }
    }
    arena_free(&slice.arena);
    return ok;
}

/* The loss changes by Re(E' E) times the change in a susceptibility, where E' is the field of the
 * transposed solution. For Dz that is over -b, since that solution's z is reversed. This leaves in
 * `values` what a change in the fill is to be multiplied by. */
static void pull_part(const struct slice *slice, int part, const struct lanes *sum)
{
    float complex background = (float complex)slice->plate->background;
    float complex *values = slice->values, *scratch = slice->scratch;
    enum axis axis = axis_of(slice->plate, part);
    find_permittivity(slice, part);
    field_to_complex(sum, scratch, slice->size);
    for (size_t i = 0; i < slice->count; i++) {
        float complex per_sheet = inverse(values[i] - background);
        values[i] = scratch[i] * per_sheet * per_sheet * (part < WAVE_PARTS ? 1.0F : -1.0F);
    }
    smooth(slice, axis == ACROSS ? DOWN : ACROSS, values, scratch);
    for (size_t i = 0; part < WAVE_PARTS && i < slice->count; i++)
        scratch[i] *= -slice->wall[i] * slice->wall[i];
    smooth(slice, axis, scratch, values);
    float complex contrast = contrast_of(slice->plate, part);
    for (size_t i = 0; i < slice->count; i++)
        values[i] *= -contrast * slice->mean[i] * slice->mean[i];
}

bool wave_sheets_pull(const struct wave_plate *plate, const struct lanes *height,
                      const struct lanes *sums, struct lanes *slope)
{
    struct slice slice;
    struct shape window = plate->grid.window;
    bool ok = slice_new(&slice, plate, height);
    for (int i = 0; ok && i < plate->grid.slices * SHEET_PARTS; i++) {
        int index = i / SHEET_PARTS;
        cut(&slice, index);
        pull_part(&slice, i % SHEET_PARTS, sums + i * field_size(slice.size));
        for (int row = 0; row < window.rows; row++) {
            for (int column = 0; column < window.columns; column++) {
                size_t at = field_index(window, column, row);
                size_t point = (size_t)row * slice.size.columns + column;
                if ((int)clamp(slice.height[point], 0, plate->grid.slices - 1) == index)
                    field_set(slope, at, field_get(slope, at) + crealf(slice.values[point]));
            }
        }
    }
    arena_free(&slice.arena);
    return ok;
}
