/* Ray matrices of runs of components. */
#include "ir/rays.h"

#include "base/numeric.h"

/* In a far field the first order of a grid walks at least this many pitches from its source. */
enum { LEAST_WALK = 16 };

void rays_travel(struct rays *rays, double reduced)
{
    rays->a += reduced * rays->c;
    rays->b += reduced * rays->d;
    rays->shift.x += reduced * rays->turn.x;
    rays->shift.y += reduced * rays->turn.y;
}

void rays_focus(struct rays *rays, double power, struct vec2 centre)
{
    rays->c -= power * rays->a;
    rays->d -= power * rays->b;
    rays->turn.x -= power * (rays->shift.x - centre.x);
    rays->turn.y -= power * (rays->shift.y - centre.y);
}

void rays_recentre(struct rays *rays, struct vec2 origin)
{
    rays->shift = (struct vec2){rays->shift.x - origin.x, rays->shift.y - origin.y};
}

void rays_meet(struct rays *rays, const struct component *component,
               const struct displacement *moved)
{
    if (component_info[component->kind].reflects) {
        rays->flipped = !rays->flipped;
        rays->shift.x = -rays->shift.x;
        rays->turn =
            (struct vec2){2 * moved->tilt.x - rays->turn.x, 2 * moved->tilt.y + rays->turn.y};
    }
    if (component->focal_length != 0)
        rays_focus(rays, 1 / (component->focal_length * (1 + moved->focal_length)), moved->lateral);
}

static void add_between(struct rays *rays, const struct optics *optics, int channel, int from,
                        int to)
{
    for (int i = from + 1; i <= MIN(to, optics->count - 1); i++) {
        const struct component *component = &optics->list[i];
        rays_travel(rays,
                    component->length / creal(material_index(component->material, channel, 0)));
        rays_meet(rays, component, &(struct displacement){0});
    }
}

struct rays rays_between(const struct optics *optics, int channel, int from, int to)
{
    struct rays rays = RAYS_UNCHANGED;
    add_between(&rays, optics, channel, from, to);
    return rays;
}

struct rays rays_of_leg(const struct optics *optics, int channel, int plane)
{
    const struct plane *to = &optics->planes[plane], *from = to - 1;
    struct rays rays = RAYS_UNCHANGED;
    rays_focus(&rays, -from->curvature, (struct vec2){0, 0});
    add_between(&rays, optics, channel, from->component, to->component);
    rays_focus(&rays, to->curvature, (struct vec2){0, 0});
    return rays;
}

/* Each way has a phase that it takes as flat across one sample; the way with the flatter wins. */
bool rays_are_near(const struct rays *rays, double wavelength, double from_pitch, double to_pitch)
{
    double curved = fmax(fabs(rays->a) * square(from_pitch), fabs(rays->d) * square(to_pitch));
    return LEAST_WALK * curved > wavelength * fabs(rays->b) &&
           fabs(rays->c * rays->b) * square(to_pitch) < curved * fabs(rays->a);
}
