/* A measured table of grey, phase and optionally amplitude. The rows are sorted, repeats are
 * averaged, a wrapped phase is unwrapped, noise is fitted by a curve that never turns back, and the
 * codes between rows are interpolated. Nothing is extrapolated. Larger phase is more delay, unless
 * the design's sign says that the panel runs the other way. */
#include "export/slm/lut.h"

#include "base/numeric.h"
#include "base/table.h"
#include "base/text.h"
#include "base/units.h"
#include "export/monotonic.h"

#include <string.h>
#include <strings.h>

/* No panel has this much stroke, so such a table is in some other unit. */
static const double MOST_TURNS = 8;
/* A table that spans no more than this may have been wrapped, with some noise. */
static const double WRAPPED_SPAN = 1.1 * TWO_PI;
/* Root-mean-square distances of the rows from their fit, in radians. */
static const double NOISY = 0.15, NOT_A_CURVE = 0.4;
/* A share of the light, with some noise. */
static const double SHARE_AT_MOST = 1.2;
static const double LEAST_STROKE = 0.01;
/* Noise is smoothed over this share of the table's greys, on either side. */
static const double SMOOTHING = 1.0 / 64;

struct columns {
    int grey, phase, amplitude; /* the last is -1 if there is none */
    bool power;                 /* that column holds the square of the amplitude */
};

/* One point for each grey in the table, by rising grey. */
struct curve {
    struct arena arena;
    int count;
    double *grey, *phase, *amplitude, *weight;
    double *fit;
};

static bool is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

static bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

/* So that "amp" is found in "relAmplitude", but not in "sample". */
static bool starts_word(const char *heading, const char *at)
{
    return at == heading || !(is_upper(at[-1]) || (is_lower(at[-1]) && !is_upper(*at)));
}

static bool mentions(const char *heading, const char *const *words)
{
    for (; *words; words++)
        for (const char *at = heading; *at; at++)
            if (starts_word(heading, at) && strncasecmp(at, *words, strlen(*words)) == 0)
                return true;
    return false;
}

static const char *const GREY_WORDS[] = {"grey", "gray", "code", "level", NULL};
static const char *const PHASE_WORDS[] = {"phase", "delay", "retard", "φ", "ϕ", "Φ", NULL};
static const char *const AMPLITUDE_WORDS[] = {"amp", "modulus", "magnitude", NULL};
static const char *const POWER_WORDS[] = {"intensit", "power",    "reflect",
                                          "transmi",  "efficien", NULL};
static const char *const VOLTAGE_WORDS[] = {"volt", "dac", NULL};
static const char *const SPREAD_WORDS[] = {"err", "std", "sigma", "uncert", "deviat", NULL};

static const char *const GREY_SYMBOLS[] = {"g", "G", "gl", "GL", "gv", "GV", NULL};
static const char *const PHASE_SYMBOLS[] = {"ph", "Ph", "PH", "phi", "Phi", "PHI", "dphi", NULL};
static const char *const AMPLITUDE_SYMBOLS[] = {"a", "A", "t", "r", "|t|", "|r|", NULL};
static const char *const POWER_SYMBOLS[] = {"T",     "R",    "I",    "i", "trans",
                                            "Trans", "refl", "Refl", NULL};

/* Whether the heading, less any unit, is one of these. Case counts: t is an amplitude, T a power.
 */
static bool is_symbol(const char *heading, const char *const *symbols)
{
    size_t length = strcspn(heading, " ([/_,");
    for (; symbols && *symbols; symbols++)
        if (strlen(*symbols) == length && strncmp(heading, *symbols, length) == 0)
            return true;
    return false;
}

static bool is_free(const struct table *table, struct columns taken, int column)
{
    return column != taken.grey && column != taken.phase && column != taken.amplitude &&
           !mentions(table->header[column], SPREAD_WORDS);
}

/* The first column not yet taken whose heading has one of the words (any, if NULL), or else is one
 * of the symbols; or -1. */
static int find_column(const struct table *table, struct columns taken, const char *const *words,
                       const char *const *symbols)
{
    for (int column = 0; column < table->columns; column++)
        if (is_free(table, taken, column) && (!words || mentions(table->header[column], words)))
            return column;
    for (int column = 0; column < table->columns; column++)
        if (is_free(table, taken, column) && is_symbol(table->header[column], symbols))
            return column;
    return -1;
}

static int find_angles(const struct table *table, struct columns taken)
{
    double scale;
    for (int column = 0; column < table->columns; column++)
        if (is_free(table, taken, column) && units_scale(UNIT_ANGLE, table->unit[column], &scale))
            return column;
    return -1;
}

static void find_by_headings(const struct table *table, struct columns *columns)
{
    *columns = (struct columns){-1, -1, -1, false};
    columns->phase = find_column(table, *columns, PHASE_WORDS, PHASE_SYMBOLS);
    if (columns->phase < 0)
        columns->phase = find_angles(table, *columns);
    columns->grey = find_column(table, *columns, GREY_WORDS, GREY_SYMBOLS);
    if (columns->grey < 0)
        columns->grey = find_column(table, *columns, NULL, NULL);
    columns->amplitude = find_column(table, *columns, AMPLITUDE_WORDS, AMPLITUDE_SYMBOLS);
    if (columns->amplitude < 0) {
        columns->amplitude = find_column(table, *columns, POWER_WORDS, POWER_SYMBOLS);
        columns->power = true;
    }
}

static double cell(const struct table *table, size_t row, int column)
{
    return table->value[row * table->columns + column];
}

/* Whether the column could be a share of the light, and the other could not. */
static bool seem_swapped(const struct table *table, int column, int other)
{
    double most = 0, low = INFINITY, high = -INFINITY;
    for (size_t row = 0; row < table->rows; row++) {
        most = fmax(most, fabs(cell(table, row, column)));
        low = fmin(low, cell(table, row, other));
        high = fmax(high, cell(table, row, other));
    }
    return most < SHARE_AT_MOST && high - low > SHARE_AT_MOST;
}

/* What no heading names comes in the order grey, phase, amplitude. */
static bool choose_columns(const struct design *design, const struct table *table,
                           struct columns *columns, struct diag *diag)
{
    struct place place = IN_FILE(table->path);
    const char *hint = "head them \"grey\", \"phase (rad)\" and \"amplitude\" or \"intensity\"";
    find_by_headings(table, columns);
    bool named = columns->phase >= 0;
    if (!named)
        columns->phase = find_column(table, *columns, NULL, NULL);
    if (columns->phase < 0 && design->compiled) {
        columns->phase = columns->amplitude;
        columns->amplitude = -1;
    }
    int spare = find_column(table, *columns, NULL, NULL);
    bool doubt = !named && columns->phase >= 0 && spare >= 0 && !design->compiled &&
                 design->slm.lut_unit <= 0 && seem_swapped(table, columns->phase, spare);
    if (columns->grey < 0 || columns->phase < 0 || doubt)
        return diag_error(diag, place, hint,
                          "cannot tell which columns hold the grey and the phase");
    if (columns->amplitude < 0 && spare >= 0) {
        columns->power = false;
        if (table->columns == 3 && strlen(table->header[spare]) <= 1)
            columns->amplitude = spare;
        else
            diag_warning(diag, place, "if it is one, head it \"amplitude\" or \"intensity\"",
                         "column %d is not read as an amplitude", spare + 1);
    }
    if (columns->amplitude >= 0 &&
        is_symbol(table->header[columns->amplitude], (const char *const[]){"t", "r", NULL}))
        diag_warning(diag, place, "head it \"amplitude\" or \"intensity\"",
                     "\"%s\" could be an amplitude or a power, and is read as an amplitude",
                     table->header[columns->amplitude]);
    return table_check(table, columns->grey, diag) && table_check(table, columns->phase, diag) &&
           (columns->amplitude < 0 || table_check(table, columns->amplitude, diag));
}

static bool holds_voltages(const char *path, const struct table *table, int column)
{
    if (mentions(table->header[column], VOLTAGE_WORDS) || text_same(table->unit[column], "V") ||
        text_same(table->unit[column], "mV"))
        return true;
    if (!text_ends_with(path, ".lut") || mentions(table->header[column], PHASE_WORDS))
        return false;
    for (size_t row = 0; row < table->rows; row++)
        if (cell(table, row, column) != floor(cell(table, row, column)))
            return false;
    return true;
}

static bool phase_unit(const struct design *design, const char *name, double *radians)
{
    static const char *const turns[] = {"wave", "waves", "lambda", "λ",     "turn",  "turns",
                                        "2pi",  "2π",    "2 pi",   "cycle", "cycles"};
    static const char *const halves[] = {"π", "pi rad", "π rad"};
    *radians = TWO_PI;
    for (size_t i = 0; i < COUNT_OF(turns); i++)
        if (text_same(name, turns[i]))
            return true;
    *radians = M_PI;
    for (size_t i = 0; i < COUNT_OF(halves); i++)
        if (text_same(name, halves[i]))
            return true;
    if (units_scale(UNIT_ANGLE, name, radians))
        return true;
    if (!units_scale(UNIT_LENGTH, name, radians))
        return false;
    *radians *= TWO_PI / design->source.wavelength[0];
    return true;
}

static bool choose_unit(const struct design *design, const char *heading_unit, double *radians,
                        struct diag *diag)
{
    const struct slm_spec *slm = &design->slm;
    double headed = 0;
    *radians = slm->lut_unit > 0 ? slm->lut_unit : 1;
    if (!phase_unit(design, heading_unit, &headed))
        return !*heading_unit || slm->lut_unit > 0 ||
               diag_error(diag, IN_FILE(slm->lut), "use rad, deg, pi or waves, or give lut-unit",
                          "the phase's unit \"%s\" is not known", heading_unit);
    if (slm->lut_unit > 0 && fabs(headed / slm->lut_unit - 1) > 1e-9)
        return diag_error(diag, design_place(design, "slm.lut-unit"), "remove one of the two",
                          "lut-unit contradicts the unit \"%s\" in the header of %s", heading_unit,
                          slm->lut);
    *radians = headed;
    return true;
}

static bool check_rows(const struct slm_spec *slm, const struct table *table,
                       struct columns columns, struct diag *diag)
{
    int highest = (1 << slm->bits) - 1;
    for (size_t row = 0; row < table->rows; row++) {
        struct place place = {slm->lut, table->line[row]};
        double grey = cell(table, row, columns.grey);
        if (grey < 0 || grey > highest || grey != floor(grey))
            return diag_error(diag, place, "the columns are grey, phase and optionally amplitude",
                              "grey %s is not one of this %d-bit panel's codes, 0 to %d",
                              units_figures(grey, 6).text, slm->bits, highest);
        if (columns.amplitude >= 0 && cell(table, row, columns.amplitude) <= 0)
            return diag_error(diag, place, "leave the column out if it was not measured",
                              "the amplitude must be above 0");
    }
    return true;
}

static bool curve_new(struct curve *curve, int codes)
{
    curve->grey = ARENA_NEW(&curve->arena, double, codes);
    curve->phase = ARENA_NEW(&curve->arena, double, codes);
    curve->amplitude = ARENA_NEW(&curve->arena, double, codes);
    curve->weight = ARENA_NEW(&curve->arena, double, codes);
    curve->fit = ARENA_NEW(&curve->arena, double, codes);
    return !curve->arena.failed;
}

/* Averages the rows of each grey. Repeats may lie on either side of a wrap. */
static void gather(const struct table *table, struct columns columns, double radians, int codes,
                   struct curve *curve)
{
    double scale =
        columns.amplitude >= 0 && strcmp(table->unit[columns.amplitude], "%") == 0 ? 0.01 : 1;
    for (size_t row = 0; row < table->rows; row++) {
        int code = (int)cell(table, row, columns.grey);
        double amplitude = columns.amplitude < 0 ? 1 : scale * cell(table, row, columns.amplitude);
        double change = cell(table, row, columns.phase) * radians - curve->phase[code];
        double seen = ++curve->weight[code];
        curve->phase[code] += seen > 1 ? remainder(change, TWO_PI) / seen : change;
        curve->amplitude[code] +=
            ((columns.power ? sqrt(amplitude) : amplitude) - curve->amplitude[code]) / seen;
    }
    for (int code = 0; code < codes; code++) {
        if (curve->weight[code] == 0)
            continue;
        curve->grey[curve->count] = code;
        curve->phase[curve->count] = curve->phase[code];
        curve->amplitude[curve->count] = curve->amplitude[code];
        curve->weight[curve->count++] = curve->weight[code];
    }
}

static double span_of(const double *value, int count)
{
    double low = value[0], high = value[0];
    for (int i = 1; i < count; i++) {
        low = fmin(low, value[i]);
        high = fmax(high, value[i]);
    }
    return high - low;
}

static bool turns_back(const struct curve *curve)
{
    bool rises = false, falls = false;
    for (int i = 1; i < curve->count; i++) {
        rises |= curve->phase[i] > curve->phase[i - 1];
        falls |= curve->phase[i] < curve->phase[i - 1];
    }
    return rises && falls;
}

/* A table that runs one way is left alone, since its rows may be over half a turn apart. */
static void unwrap(struct curve *curve)
{
    if (span_of(curve->phase, curve->count) > WRAPPED_SPAN || !turns_back(curve))
        return;
    for (int i = 1; i < curve->count; i++)
        curve->phase[i] -= TWO_PI * round((curve->phase[i] - curve->phase[i - 1]) / TWO_PI);
}

/* The value at point `at` of the least-squares line through the points within `reach` greys. */
static double local_line(const struct curve *curve, int at, double reach)
{
    double sum = 0, sum_x = 0, sum_xx = 0, sum_y = 0, sum_xy = 0;
    int end = MIN(at + (int)reach + 1, curve->count);
    for (int i = MAX(at - (int)reach, 0); i < end; i++) {
        double x = curve->grey[i] - curve->grey[at];
        double weight = fabs(x) <= reach ? curve->weight[i] : 0;
        sum += weight;
        sum_x += weight * x;
        sum_xx += weight * x * x;
        sum_y += weight * curve->phase[i];
        sum_xy += weight * x * curve->phase[i];
    }
    if (sum_xx == 0)
        return curve->phase[at];
    return (sum_xx * sum_y - sum_x * sum_xy) / (sum * sum_xx - sum_x * sum_x);
}

/* Fits a curve that runs in `direction`. A table with no sign of noise is kept exactly. */
static bool fit_curve(struct curve *curve, int direction)
{
    double reach = turns_back(curve) ? round(SMOOTHING * span_of(curve->grey, curve->count)) : 0;
    for (int i = 0; i < curve->count; i++)
        curve->fit[i] = direction * local_line(curve, i, reach);
    if (!monotonic_fit(curve->fit, curve->weight, curve->count))
        return false;
    for (int i = 0; i < curve->count; i++)
        curve->fit[i] *= direction;
    return true;
}

static bool check_fit(const char *path, const struct curve *curve, struct diag *diag)
{
    double sum = 0;
    for (int i = 0; i < curve->count; i++)
        sum += square(curve->fit[i] - curve->phase[i]);
    double scatter = sqrt(sum / curve->count);
    if (scatter > NOT_A_CURVE)
        return diag_error(diag, IN_FILE(path),
                          "a phase from an arccosine folds back at pi, and must be unfolded",
                          "the phase does not run one way with grey: it lies %s rad rms from the "
                          "nearest curve that does",
                          units_figures(scatter, 2).text);
    if (span_of(curve->fit, curve->count) < LEAST_STROKE)
        return diag_error(diag, IN_FILE(path), "check the polarisation, and the table's unit",
                          "the phase hardly changes with grey");
    if (scatter > NOISY)
        diag_warning(diag, IN_FILE(path), "repeated rows are averaged, so measure again",
                     "the table is noisy: its phases lie %s rad rms from the fitted curve",
                     units_figures(scatter, 2).text);
    return true;
}

/* A measurement often gives only the size of the phase, so a sign in the design wins. */
static int choose_sign(const struct design *design, int direction, struct diag *diag)
{
    if (design->slm.sign == SIGN_FALLING)
        return -1;
    if (direction < 0 && design_given(design, "slm.sign")) {
        diag_warning(diag, design_place(design, "slm.sign"), "leave out sign to follow the table",
                     "the table's phase falls with grey, but sign is \"rising\": the table is "
                     "negated, so that more grey is more delay");
        return 1;
    }
    return direction;
}

static void interpolate(const struct curve *curve, const double *value, double scale,
                        double *by_code, int codes)
{
    int below = 0;
    for (int code = 0; code < codes; code++) {
        while (below + 2 < curve->count && curve->grey[below + 1] <= code)
            below++;
        double share = (code - curve->grey[below]) / (curve->grey[below + 1] - curve->grey[below]);
        by_code[code] =
            scale * (value[below] + clamp(share, 0, 1) * (value[below + 1] - value[below]));
    }
}

/* Amplitudes of at most 1 stand as they are. Any others are readings, relative to the largest. */
static bool take_amplitude(const struct curve *curve, struct response *response)
{
    double largest = 1;
    for (int i = 0; i < curve->count; i++)
        largest = fmax(largest, curve->amplitude[i]);
    response->amplitude = ARENA_NEW(&response->arena, double, response->codes);
    if (response->amplitude)
        interpolate(curve, curve->amplitude, 1 / largest, response->amplitude, response->codes);
    return response->amplitude;
}

static bool take_phase(const struct design *design, struct curve *curve, struct response *response,
                       struct diag *diag)
{
    const char *path = design->slm.lut;
    if (curve->count < 2)
        return diag_error(diag, IN_FILE(path), "measure from the lowest grey to the highest",
                          "the table needs at least two different greys");
    double turns = span_of(curve->phase, curve->count) / TWO_PI;
    if (!(turns <= MOST_TURNS))
        return diag_error(diag, IN_FILE(path),
                          "for degrees give lut-unit=\"deg\"; a table of voltages holds no phase",
                          "the phase spans %s turns, which no panel does",
                          units_figures(turns, 3).text);
    unwrap(curve);
    int direction = curve->phase[curve->count - 1] < curve->phase[0] ? -1 : 1;
    if (!fit_curve(curve, direction))
        return diag_no_memory(diag);
    if (!check_fit(path, curve, diag))
        return false;
    response->first = (int)curve->grey[0];
    response->last = (int)curve->grey[curve->count - 1];
    response->sign = choose_sign(design, direction, diag);
    interpolate(curve, curve->fit, response->sign * direction, response->delay, response->codes);
    return true;
}

static bool take_table(const struct design *design, const struct table *table, struct curve *curve,
                       struct response *response, struct diag *diag)
{
    const char *path = design->slm.lut;
    struct columns columns;
    if (!choose_columns(design, table, &columns, diag))
        return false;
    if (holds_voltages(path, table, columns.phase))
        return diag_error(diag, IN_FILE(path),
                          "load it in the panel's own software, and give grey-2pi here; or measure "
                          "a table of grey and phase, with \"phase\" in its header",
                          "this table maps grey to voltage, as a Meadowlark .lut does, and holds "
                          "no phase");
    double radians = 1;
    bool valid = choose_unit(design, table->unit[columns.phase], &radians, diag);
    if (!check_rows(&design->slm, table, columns, diag) || !valid)
        return false;
    if (!curve_new(curve, response->codes))
        return diag_no_memory(diag);
    gather(table, columns, radians, response->codes, curve);
    if (!take_phase(design, curve, response, diag))
        return false;
    return columns.amplitude < 0 || take_amplitude(curve, response) || diag_no_memory(diag);
}

bool lut_read(const struct design *design, struct response *response, struct diag *diag)
{
    struct table table = {0};
    struct curve curve = {0};
    bool read = table_read(design->slm.lut, 2, &table, diag) &&
                take_table(design, &table, &curve, response, diag);
    arena_free(&curve.arena);
    table_free(&table);
    return read;
}
