/* The material along a line of sight is the sum of the heights of the faces that look up, less that
 * of those that look down. This holds for a plate of touching solids too. */
#include "export/print/cavity.h"

#include "base/numeric.h"

struct sounding {
    struct box array;
    double bed;
    struct shape shape;
    float *material;
};

/* x and y count samples, from the centre of the top left one. */
struct spot {
    double x, y, z;
};

static struct spot spot_of(const struct sounding *sounding, struct vertex vertex)
{
    struct box array = sounding->array;
    return (struct spot){
        (vertex.x - array.left) / (array.right - array.left) * sounding->shape.columns - 0.5,
        (array.top - vertex.y) / (array.top - array.bottom) * sounding->shape.rows - 0.5,
        vertex.z - sounding->bed};
}

/* Both faces of an edge get the same cut, to the bit, so no sample is counted twice or missed. */
static struct spot cut_at(struct spot upper, struct spot lower, int row)
{
    double along = (row - upper.y) / (lower.y - upper.y);
    return (struct spot){upper.x + along * (lower.x - upper.x), row,
                         upper.z + along * (lower.z - upper.z)};
}

static int sample_from(double at, int count)
{
    return (int)clamp(ceil(at), 0, count);
}

static void sound_row(const struct sounding *sounding, const struct spot corner[3], int row)
{
    struct spot falling = {0}, rising = {0};
    for (int i = 0; i < 3; i++) {
        struct spot a = corner[i], b = corner[(i + 1) % 3];
        if (a.y <= row && row < b.y)
            falling = cut_at(a, b, row);
        else if (b.y <= row && row < a.y)
            rising = cut_at(b, a, row);
    }
    int columns = sounding->shape.columns, end = sample_from(fmax(falling.x, rising.x), columns);
    float *line = sounding->material + (size_t)row * (size_t)columns;
    for (int column = sample_from(fmin(falling.x, rising.x), columns); column < end; column++) {
        double z =
            falling.z + (column - falling.x) / (rising.x - falling.x) * (rising.z - falling.z);
        line[column] += (float)(falling.x < rising.x ? z : -z);
    }
}

static void sound_triangle(void *context, const struct vertex vertex[3])
{
    const struct sounding *sounding = context;
    struct spot a = spot_of(sounding, vertex[0]), b = spot_of(sounding, vertex[1]);
    struct spot c = spot_of(sounding, vertex[2]);
    if ((b.x - a.x) * (c.y - a.y) == (b.y - a.y) * (c.x - a.x))
        return;
    int rows = sounding->shape.rows, end = sample_from(fmax(a.y, fmax(b.y, c.y)), rows);
    for (int row = sample_from(fmin(a.y, fmin(b.y, c.y)), rows); row < end; row++)
        sound_row(sounding, (struct spot[]){a, b, c}, row);
}

bool cavity_check(mesh_reader *read, const char *path, struct box array, double bed,
                  struct shape shape, const float *thickness, struct diag *diag)
{
    struct sounding sounding = {array, bed, shape, MEM_NEW(float, shape_area(shape))};
    if (!sounding.material)
        return diag_no_memory(diag);
    bool ok = read(path, (struct mesh_visitor){sound_triangle, &sounding}, diag);
    size_t hollow = 0;
    for (size_t i = 0; ok && i < shape_area(shape); i++)
        hollow += fabsf(sounding.material[i]) < 0.998F * thickness[i];
    mem_free(sounding.material);
    return ok && (hollow == 0 ||
                  diag_error(diag, IN_FILE(path),
                             "save the plate solid, with its flat face on z = 0 and no supports",
                             "the mesh has air under its top at %zu of %zu samples, and only a "
                             "solid plate can be simulated",
                             hollow, shape_area(shape)));
}
