/* A sample's shape enters by its spectrum at the frequency of the ray: a sinc for a square, and a
 * fading band for a point. In a far field one ray joins two samples. In an image all do, and the
 * sum over them depends only on the distance from the sample's own image, so it is tabulated. */
#include "optics/collins.h"

#include "base/numeric.h"
#include "optics/kernels.h"
#include "optics/response.h"

/* The widths over which a band fades, in cycles a sample. A far field needs a few Fresnel zones. */
#define WIDEST_EDGE 0.3
#define NARROWEST_EDGE 0.1
#define BAND_END (0.5 + WIDEST_EDGE / 2)

enum { MOST_ORDERS = 32, LEAST_ORDERS = 4, TAIL_SAMPLES = 12, TABLE_DENSITY = 16 };
enum { MOST_TABLE = 1 << 21 };

void collins_axes(const struct element *element, const struct station *station,
                  const struct rays *rays, double wavelength, double steepest,
                  struct collins axes[2])
{
    axes[0] =
        (struct collins){wavelength,
                         rays->a,
                         rays->b,
                         rays->c,
                         rays->d,
                         .shift = rays->shift.x,
                         .turn = rays->turn.x,
                         .sign = rays->flipped ? -1 : 1,
                         .from = {element->in.shape.columns, element->in.pitch.x, station->from},
                         .to = {element->out.shape.columns, element->out.pitch.x, station->to},
                         .far = station->far,
                         .limit = steepest > 0 ? steepest / wavelength : INFINITY};
    axes[1] = axes[0];
    axes[1].shift = -rays->shift.y;
    axes[1].turn = -rays->turn.y;
    axes[1].sign = 1;
    axes[1].from = (struct collins_end){element->in.shape.rows, element->in.pitch.y, station->from};
    axes[1].to = (struct collins_end){element->out.shape.rows, element->out.pitch.y, station->to};
}

static double place_of(struct collins_end end, double index)
{
    return (index - 0.5 * (end.count - 1)) * end.pitch;
}

static double shape_gain(struct collins_end end, double frequency, double edge)
{
    return end.shape == SAMPLE_SQUARE ? sinc(M_PI * frequency * end.pitch)
                                      : response_band(frequency * end.pitch, edge);
}

static double passed(double frequency, double limit)
{
    return isinf(limit) ? 1 : response_band(frequency / (2 * limit), WIDEST_EDGE);
}

/* The image's samples, as the object's side sees them. */
static struct collins_end image_end(const struct collins *collins)
{
    return (struct collins_end){collins->to.count, collins->to.pitch / fabs(collins->a),
                                collins->to.shape};
}

/* The wavelength times the defocus. */
static double defocus_of(const struct collins *collins)
{
    return collins->wavelength * collins->b / collins->a;
}

/* The frequency at which an image's spectrum is half gone. Between squares, orders count until they
 * are faint or have walked off. */
static double image_limit(const struct collins *collins)
{
    struct collins_end from = collins->from, to = image_end(collins);
    double coarser = fmax(from.pitch, to.pitch), defocus = fabs(defocus_of(collins));
    double limit = clamp(2 * coarser / sqrt(defocus), LEAST_ORDERS, MOST_ORDERS) / coarser;
    if (from.shape == SAMPLE_POINT || to.shape == SAMPLE_POINT)
        limit = 0.5 / fmax(from.shape == SAMPLE_POINT ? from.pitch : 0,
                           to.shape == SAMPLE_POINT ? to.pitch : 0);
    double across = (from.count * from.pitch + to.count * to.pitch) / 2;
    return fmin(fmin(limit, collins->limit), 2 * (across + 6 * sqrt(defocus)) / defocus);
}

/* Squares in focus, through a system that passes all their orders, simply overlap. */
static bool is_sharp(const struct collins *collins)
{
    double coarser = fmax(collins->from.pitch, image_end(collins).pitch);
    return collins->from.shape == SAMPLE_SQUARE && collins->to.shape == SAMPLE_SQUARE &&
           image_limit(collins) * coarser > MOST_ORDERS - 1e-6;
}

/* How far from its image a sample is seen, on the object's side. */
static double image_support(const struct collins *collins)
{
    double touching = (collins->from.pitch + image_end(collins).pitch) / 2;
    double limit = image_limit(collins), defocus = fabs(defocus_of(collins));
    return is_sharp(collins) ? touching
                             : touching + 2 * BAND_END * limit * defocus + 3 * sqrt(defocus) +
                                   TAIL_SAMPLES / (2 * limit);
}

static double complex image_spectrum(const struct collins *collins, double frequency, double limit)
{
    struct collins_end ends[] = {collins->from, image_end(collins)};
    double gain = passed(frequency, limit);
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        gain *= ends[i].shape == SAMPLE_SQUARE ? shape_gain(ends[i], frequency, 0) : 1;
    return gain == 0 ? 0 : gain * cexp(-M_PI * defocus_of(collins) * square(frequency) * I);
}

bool collins_open(struct collins *collins)
{
    collins->table = NULL;
    if (collins->far || is_sharp(collins))
        return true;
    double limit = image_limit(collins), period = 2.5 * image_support(collins);
    int size = 256;
    while (size < MOST_TABLE && size < TABLE_DENSITY * 2 * BAND_END * limit * period)
        size *= 2;
    collins->table_size = size;
    collins->table_step = period / size;
    collins->table = MEM_NEW(float complex, (size_t)size);
    for (int k = 0; collins->table && k < size / 2 && k < 2 * BAND_END * limit * period; k++)
        collins->table[k] = collins->table[(size - k) % size] =
            image_spectrum(collins, k / period, limit) / period;
    return collins->table && kernels_transform_line(collins->table, size);
}

void collins_close(struct collins *collins)
{
    mem_free(collins->table);
    collins->table = NULL;
}

/* The spread function, by a cubic through four entries of its table. */
static double complex spread_at(const struct collins *collins, double distance)
{
    double one = collins->from.pitch, other = image_end(collins).pitch;
    if (!collins->table)
        return clamp((one + other) / 2 - distance, 0, fmin(one, other)) / (one * other);
    double at = distance / collins->table_step, t = at - floor(at);
    if (at + 2 >= collins->table_size / 2.0)
        return 0;
    const float complex *here = collins->table + (size_t)at;
    double complex before = at < 1 ? here[1] : here[-1];
    return (t - 2) * (t - 1) * ((t + 1) * here[0] / 2 - t * before / 6) +
           (t + 1) * t * ((t - 1) * here[2] / 6 - (t - 2) * here[1] / 2);
}

static double far_edge(const struct collins *collins, double curvature, double pitch)
{
    double zone = pitch * sqrt(fabs(curvature / (collins->wavelength * collins->b)));
    return clamp(4 * zone, NARROWEST_EDGE, WIDEST_EDGE);
}

double complex collins_at(const struct collins *collins, double to, double from)
{
    double x = place_of(collins->from, from), seen = place_of(collins->to, to) - collins->shift;
    double place = collins->sign * seen, wavelength = collins->wavelength;
    double turns = collins->turn * seen / wavelength,
           area = collins->from.pitch * collins->to.pitch;
    double carrier = collins->turn / wavelength;
    if (!collins->far) {
        double curvature = collins->c / (collins->a * wavelength);
        double gain = collins->to.shape == SAMPLE_SQUARE
                          ? 1
                          : shape_gain(collins->to, carrier + curvature * seen, WIDEST_EDGE);
        return gain * csqrt(area / collins->a) * spread_at(collins, fabs(place / collins->a - x)) *
               cexp(TWO_PI * (turns + curvature * square(place) / 2) * I);
    }
    double spread = wavelength * collins->b, leaving = (place - collins->a * x) / spread;
    double arriving = carrier + collins->sign * (collins->d * place - x) / spread;
    double gain =
        passed(leaving, collins->limit) *
        shape_gain(collins->from, leaving, far_edge(collins, collins->a, collins->from.pitch)) *
        shape_gain(collins->to, arriving, far_edge(collins, collins->d, collins->to.pitch));
    turns += (collins->a * square(x) - 2 * x * place + collins->d * square(place)) / (2 * spread);
    return gain == 0 ? 0
                     : gain * sqrt(area / fabs(spread)) *
                           cexp(TWO_PI * (turns - copysign(0.125, spread)) * I);
}

struct collins_span collins_span(const struct collins *collins, int to)
{
    struct collins_end from = collins->from;
    double highest = 2 * BAND_END *
                     fmin(collins->limit, from.shape == SAMPLE_POINT ? 0.5 / from.pitch : INFINITY);
    double reach = collins->far ? highest * collins->wavelength * fabs(collins->b / collins->a)
                                : image_support(collins);
    if (!(reach < 1e6 * from.count * from.pitch))
        return (struct collins_span){0, from.count - 1};
    double image = collins->sign * (place_of(collins->to, to) - collins->shift) / collins->a;
    double middle = image / from.pitch + 0.5 * (from.count - 1), width = reach / from.pitch - 1e-6;
    return (struct collins_span){(int)clamp(ceil(middle - width), 0, from.count),
                                 (int)clamp(floor(middle + width), -1, from.count - 1)};
}
