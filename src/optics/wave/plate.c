/* The background's terms, for each plane wave. */
#include "optics/wave/plate.h"

#include "base/numeric.h"

/* These five set how soon the sweeps converge, and hardly the answer. The first two are shares of
 * the contrast in permittivity. */
#define BACKGROUND_SHARE 0.37
#define BACKGROUND_LOSS 0.3
#define LEAST_LOSS 0.2
#define LOCAL_ACROSS (0.1 - 0.2 * I)
#define LOCAL_ALONG (0.43 + 0.6 * I)
/* Light that is trapped in a plate converges last, and a higher index traps more. So this is over
 * the contrast. */
#define TOLERANCE 0.06
#define LOOSEST_TOLERANCE 0.03
/* In wavelengths of the material. A finer grid has a smaller error, and the tolerance follows. */
#define COARSE_PITCH 0.45
/* Keeps a grazing wave's TM admittance finite. */
#define GRAZING 1e-9

enum { MOST_SWEEPS = 600 };

enum table { ENTER, NEAR, FAR, LEAVE, ENTER_TOP, LEAVE_FOOT, MIRROR, SINK, TABLES };

struct line {
    double complex step, emit, own;
    double complex table[TABLES][WAVE_PARTS];
};

static double complex along_z(double complex permittivity, double sideways_squared)
{
    return csqrt(permittivity - sideways_squared + GRAZING * I);
}

/* Of the tangential E, from one medium to another, each given by its permittivity and its q. */
static double complex reflection(int part, double complex from, double complex from_q,
                                 double complex to, double complex to_q)
{
    double complex a = part ? from * to_q : from_q, b = part ? to * from_q : to_q;
    return (a - b) / (a + b);
}

/* A wave in the relief is given at a sheet as it comes to that, and a slice further on as it
 * leaves the last. The phase of a ray along the axis is left out. */
static struct line line_of(const struct wave_plate *plate, double sideways_squared)
{
    const struct wave_matter *matter = &plate->matter;
    bool endless = isinf(matter->base);
    double depth = matter->relief / plate->grid.slices, base = endless ? 0 : matter->base;
    double complex back = plate->background, solid = matter->index * matter->index;
    double complex q = along_z(back, sideways_squared), air_q = along_z(1, sideways_squared);
    double complex solid_q = along_z(solid, sideways_squared);
    double complex half = cexp(q * depth / 2 * I), across = cexp(solid_q * base * I);
    double complex axial = cexp(-(creal(matter->index) * base + matter->relief) * I);
    double gain = endless ? 1 / sqrt(creal(matter->index)) : 1;
    struct line line = {half * half, .emit = depth / (2 * q) * I};
    /* With this, the sum over the sheets is exact for a source that is even along z. */
    line.own = line.emit * 2 * line.step / (line.step - 1) - 1 / (q * q);
    for (int part = 0; part < WAVE_PARTS; part++) {
        double complex face = endless ? 0 : reflection(part, 1, air_q, solid, solid_q);
        double complex foot = reflection(part, solid, solid_q, back, q);
        double complex top = reflection(part, back, q, 1, air_q);
        double complex twice = across * across, echoes = 1 / (1 + face * foot * twice);
        double complex emit = line.emit * (part ? q * q / back : 1);
        double complex enter = gain * (1 + face) * across * (1 + foot) * echoes;
        line.table[ENTER][part] = enter * half;
        line.table[NEAR][part] = -(foot + face * twice) * echoes;
        line.table[FAR][part] = top;
        line.table[LEAVE][part] = axial * (1 + top) / half;
        line.table[ENTER_TOP][part] = axial * (1 + top) * half * emit;
        line.table[LEAVE_FOOT][part] = enter / (half * emit);
        line.table[MIRROR][part] = (face + foot * twice) * echoes;
        line.table[SINK][part] = (1 - foot) * across * (1 - face) * echoes / (half * gain);
    }
    return line;
}

static double wavenumber(const struct wave_plate *plate, int place, int size)
{
    return TWO_PI * (2 * place < size ? place : place - size) / (size * plate->matter.pitch);
}

/* Rows run down, and y runs up. */
static void set_line(const struct wave_plate *plate, struct lanes *tables, int column, int row,
                     const struct line *line)
{
    struct shape size = plate->grid.size;
    double x = -wavenumber(plate, column, size.columns), y = wavenumber(plate, row, size.rows);
    double along = plate->matter.along_y ? y : x, sideways = hypot(x, y);
    size_t at = field_index(size, column, row), lane = at % LANES;
    struct wave_terms *terms = &plate->terms[at / LANES];
    field_set(&terms->step, lane, line->step);
    field_set(&terms->emit, lane, line->emit);
    field_set(&terms->own, lane, line->own);
    terms->cosine[lane] = (float)(sideways > 0 ? along / sideways : 1);
    terms->sine[lane] = (float)(sideways > 0 ? (plate->matter.along_y ? x : y) / sideways : 0);
    terms->sideways[lane] = (float)sideways;
    for (size_t i = 0; i < (size_t)TABLES * WAVE_PARTS; i++)
        field_set(tables + i * field_size(size), at, line->table[i / WAVE_PARTS][i % WAVE_PARTS]);
}

/* A wave at the very edge of the band has no opposite, without which reciprocity fails. It is left
 * with no field. */
static void set_lines(const struct wave_plate *plate, struct lanes *tables)
{
    struct shape size = plate->grid.size;
    for (int row = 0; 2 * row <= size.rows; row++) {
        for (int column = 0; 2 * column <= size.columns; column++) {
            struct line line = {0};
            if (2 * row < size.rows && 2 * column < size.columns)
                line = line_of(plate, square(wavenumber(plate, column, size.columns)) +
                                          square(wavenumber(plate, row, size.rows)));
            for (int corner = 0; corner < 4; corner++)
                set_line(plate, tables, corner % 2 && column ? size.columns - column : column,
                         corner / 2 && row ? size.rows - row : row, &line);
        }
    }
}

static void choose_background(struct wave_plate *plate)
{
    double contrast = creal(plate->matter.index * plate->matter.index) - 1;
    double depth = plate->matter.relief / plate->grid.slices;
    double complex back =
        1 + BACKGROUND_SHARE * contrast + fmax(BACKGROUND_LOSS * fabs(contrast), LEAST_LOSS) * I;
    plate->background = back;
    plate->constants =
        (struct wave_constants){1 / back, 2 * back / depth * I, -depth / (2 * back) * I,
                                depth / (2 * csqrt(back)) * I - LOCAL_ACROSS / back, LOCAL_ALONG};
    double coarseness = plate->matter.pitch * creal(plate->matter.index) / (COARSE_PITCH * TWO_PI);
    plate->tolerance =
        fmin(TOLERANCE / fabs(contrast), LOOSEST_TOLERANCE) * clamp(square(coarseness), 0.25, 1);
    plate->most_sweeps = MOST_SWEEPS;
}

static bool add_tables(struct wave_plate *plate)
{
    size_t size = field_size(plate->grid.size), each = WAVE_PARTS * size;
    struct lanes *tables = ARENA_NEW(&plate->arena, struct lanes, TABLES * each);
    plate->terms = ARENA_NEW(&plate->arena, struct wave_terms, size);
    if (!tables || !plate->terms)
        return false;
    set_lines(plate, tables);
    plate->ways[WAY_UP] = (struct wave_way){tables + ENTER * each, tables + NEAR * each,
                                            tables + FAR * each, tables + LEAVE * each};
    plate->ways[WAY_TRANSPOSED] =
        (struct wave_way){tables + ENTER_TOP * each, tables + FAR * each, tables + NEAR * each,
                          tables + LEAVE_FOOT * each};
    plate->mirror = tables + MIRROR * each;
    plate->sink = tables + SINK * each;
    return true;
}

bool wave_plate_place(struct wave_plate *plate, const struct kernels *kernels,
                      struct wave_grid grid, struct wave_matter matter)
{
    wave_plate_free(plate);
    *plate = (struct wave_plate){.kernels = kernels, .grid = grid, .matter = matter};
    choose_background(plate);
    for (int slice = 0; slice < grid.slices; slice++)
        for (int part = 0; part < SHEET_PARTS; part++)
            if (!(plate->sheets[slice][part] = hop_of_products(kernels, grid.size)))
                return false;
    return add_tables(plate) &&
           fourier_new(&plate->of_window, kernels, grid.window, grid.size, &plate->arena) &&
           fourier_new(&plate->of_grid, kernels, grid.size, grid.size, &plate->arena);
}

void wave_plate_free(struct wave_plate *plate)
{
    for (int slice = 0; slice < plate->grid.slices; slice++)
        for (int part = 0; part < SHEET_PARTS; part++)
            hop_free(plate->sheets[slice][part]);
    hop_free(plate->of_window.hop);
    hop_free(plate->of_grid.hop);
    arena_free(&plate->arena);
    *plate = (struct wave_plate){0};
}
