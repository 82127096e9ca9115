/* Gathering the matter of a leg, and comparing crossings. */
#include "optics/response.h"

#include "base/numeric.h"

void matter_add(struct matter *matter, double length, double complex index)
{
    struct slab *nearest = NULL;
    if (length == 0)
        return;
    for (struct slab *slab = matter->slabs; slab < matter->slabs + matter->count; slab++)
        if (!nearest ||
            cabs(slab->n + slab->k * I - index) < cabs(nearest->n + nearest->k * I - index))
            nearest = slab;
    if (nearest && (nearest->n + nearest->k * I == index || matter->count == MOST_SLABS))
        nearest->length += length * (nearest->n / creal(index));
    else
        matter->slabs[matter->count++] = (struct slab){length, creal(index), cimag(index)};
}

/* An axial error may leave a length below 0, which the air then makes up. So does the air stand for
 * any loss in the thinnest matter: its axial part is counted elsewhere. */
struct passage matter_passage(const struct matter *matter, double wavelength)
{
    double thinnest = INFINITY;
    for (int i = 0; i < matter->count; i++)
        thinnest = matter->slabs[i].length > 0 ? fmin(thinnest, matter->slabs[i].n) : thinnest;
    thinnest = isfinite(thinnest) ? thinnest : 1;
    struct passage passage = {.wavelength = wavelength / thinnest};
    for (const struct slab *slab = matter->slabs; slab < matter->slabs + matter->count; slab++) {
        if (slab->n == thinnest || slab->length <= 0)
            passage.air += slab->length * (thinnest / slab->n);
        else
            passage.denser.slabs[passage.denser.count++] =
                (struct slab){slab->length, slab->n / thinnest, slab->k / thinnest};
    }
    return passage;
}

static bool passages_equal(const struct passage *a, const struct passage *b)
{
    bool same =
        a->wavelength == b->wavelength && a->air == b->air && a->denser.count == b->denser.count;
    for (int i = 0; same && i < a->denser.count; i++) {
        const struct slab *one = &a->denser.slabs[i], *other = &b->denser.slabs[i];
        same = one->length == other->length && one->n == other->n && one->k == other->k;
    }
    return same;
}

bool crossings_equal(const struct crossing *a, const struct crossing *b)
{
    return passages_equal(&a->passage, &b->passage) && a->pitch.x == b->pitch.x &&
           a->pitch.y == b->pitch.y && a->between == b->between && shapes_equal(a->in, b->in) &&
           shapes_equal(a->out, b->out) && a->shift.x == b->shift.x && a->shift.y == b->shift.y &&
           a->reach == b->reach;
}
