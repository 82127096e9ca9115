/* Meshes a relief.
 *
 * Equal cells of a row merge into one run. A run's outline takes in every node at which the row
 * above or below changes, and a wall's upright edges take in every height that meets them, so there
 * is no T-junction.
 *
 * At a saddle, where two cells on one diagonal stand above both on the other, four walls would
 * share an edge. There the node splits into two, a hair apart on the rising diagonal, and the cells
 * to the upper left and lower right share the short edge between them. Since that joins the high
 * cells as often as the low ones, it adds no volume on the whole. */
#include "export/print/mesh.h"

#include "base/numeric.h"

#include <float.h>

struct mesher {
    const struct relief *relief;
    struct mesh_visitor visitor;
};

/* The lower left corner of the cell of the same column and row. */
struct node {
    int column, row;
};

/* The heights of the four cells round a node. */
struct corner {
    float lower_left, lower_right, upper_left, upper_right;
};

enum face { UNDERSIDE, TOP };
/* The two halves of a split node. Edges that run right or up go from FORE to AFT. */
enum half { AFT = -1, FORE = 1 };

static struct corner corner_at(const struct relief *relief, struct node node)
{
    int column = node.column, row = node.row;
    return (struct corner){relief_at(relief, column - 1, row - 1),
                           relief_at(relief, column, row - 1), relief_at(relief, column - 1, row),
                           relief_at(relief, column, row)};
}

static bool meets_air(struct corner c)
{
    return c.lower_left == 0 || c.lower_right == 0 || c.upper_left == 0 || c.upper_right == 0;
}

static bool is_saddle(struct corner c)
{
    return MIN(c.lower_left, c.upper_right) > MAX(c.lower_right, c.upper_left) ||
           MIN(c.lower_right, c.upper_left) > MAX(c.lower_left, c.upper_right);
}

/* The underside feels a saddle only where its walls reach down to it. */
static bool is_split(const struct relief *relief, enum face face, struct node node)
{
    struct corner corner = corner_at(relief, node);
    return (face == TOP || meets_air(corner)) && is_saddle(corner);
}

/* A 400th of the smallest cell at a saddle, at most 1 um, and always enough for floats to show. */
static double split_offset(const struct relief *relief, struct node node)
{
    const double *x = relief->x + node.column, *y = relief->y + node.row;
    double cell = fmin(fmin(x[0] - x[-1], x[1] - x[0]), fmin(y[0] - y[-1], y[1] - y[0]));
    double resolved = 4 * FLT_EPSILON * fmax(fabs(x[0]), fabs(y[0]));
    return fmin(fmax(fmin(cell / 400, 1e-3), resolved), cell / 4);
}

static struct vertex vertex_at(const struct relief *relief, enum face face, struct node node,
                               enum half half, float z)
{
    double offset = is_split(relief, face, node) ? half * split_offset(relief, node) : 0;
    return (struct vertex){(float)(relief->x[node.column] + offset),
                           (float)(relief->y[node.row] + offset), z};
}

static void emit(const struct mesher *mesher, bool reversed, struct vertex a, struct vertex b,
                 struct vertex c)
{
    struct vertex corner[3] = {a, reversed ? c : b, reversed ? b : c};
    mesher->visitor.triangle(mesher->visitor.context, corner);
}

/* Whether a run of the node's row ends at it. Cells that touch a split stay single, so that every
 * outline is convex. */
static bool ends_run(const struct relief *relief, enum face face, struct node node)
{
    float left = relief_at(relief, node.column - 1, node.row);
    float right = relief_at(relief, node.column, node.row);
    if (face == TOP ? left != right : (left == 0) != (right == 0))
        return true;
    for (int column = node.column - 1; right != 0 && column <= node.column + 1; column++)
        if (is_split(relief, face, (struct node){column, node.row}) ||
            is_split(relief, face, (struct node){column, node.row + 1}))
            return true;
    return false;
}

static bool ends_either_run(const struct relief *relief, enum face face, struct node node)
{
    return ends_run(relief, face, node) ||
           ends_run(relief, face, (struct node){node.column, node.row - 1});
}

static bool has_vertex(const struct relief *relief, enum face face, struct node node)
{
    if (ends_either_run(relief, face, node))
        return true;
    return face == UNDERSIDE && meets_air(corner_at(relief, node)) &&
           ends_either_run(relief, TOP, node);
}

static struct node next_vertex(const struct relief *relief, enum face face, struct node node)
{
    do
        node.column++;
    while (node.column < relief->columns && !has_vertex(relief, face, node));
    return node;
}

/* Fills the run from `lower`, its lower left node, to the column `end`. */
static void fill_run(const struct mesher *mesher, enum face face, struct node lower, int end)
{
    const struct relief *relief = mesher->relief;
    float z = face == TOP ? relief_at(relief, lower.column, lower.row) : 0;
    bool reversed = face == UNDERSIDE;
    struct node upper = {lower.column, lower.row + 1};
    struct vertex below = vertex_at(relief, face, lower, FORE, z);
    struct vertex above = vertex_at(relief, face, upper, FORE, z);
    if (is_split(relief, face, upper))
        emit(mesher, reversed, below, above, vertex_at(relief, face, upper, AFT, z));
    while (lower.column < end || upper.column < end) {
        bool along_lower = lower.column <= upper.column;
        struct node *node = along_lower ? &lower : &upper;
        *node = next_vertex(relief, face, *node);
        struct vertex next = vertex_at(relief, face, *node, AFT, z);
        emit(mesher, reversed, below, next, above);
        *(along_lower ? &below : &above) = next;
    }
    if (is_split(relief, face, lower))
        emit(mesher, reversed, below, vertex_at(relief, face, lower, FORE, z), above);
}

static void fill_row(const struct mesher *mesher, enum face face, int row)
{
    const struct relief *relief = mesher->relief;
    int start = 0;
    for (int end = 1; end <= relief->columns; end++) {
        if (!ends_run(relief, face, (struct node){end, row}))
            continue;
        if (relief_at(relief, start, row) != 0)
            fill_run(mesher, face, (struct node){start, row}, end);
        start = end;
    }
}

/* One upright edge of a wall, climbed from its foot. */
struct post {
    struct vertex at;
    float stops[4]; /* the heights of the cells that touch it */
};

static struct post post_at(const struct relief *relief, struct node node, enum half half, float z)
{
    struct corner c = corner_at(relief, node);
    struct post post = {vertex_at(relief, TOP, node, half, z),
                        {c.lower_left, c.upper_right, c.lower_right, c.upper_left}};
    if (is_saddle(c))
        post.stops[half == FORE ? 0 : 1] = 0;
    return post;
}

static struct vertex next_stop(const struct post *post, float top)
{
    struct vertex next = {post->at.x, post->at.y, top};
    for (size_t i = 0; i < COUNT_OF(post->stops); i++)
        if (post->stops[i] > post->at.z && post->stops[i] < next.z)
            next.z = post->stops[i];
    return next;
}

/* The wall between the heights to the left and right of an edge. An edge from a node to itself is
 * the short one of a split. */
static void raise_wall(const struct mesher *mesher, struct node from, struct node to, float left,
                       float right)
{
    if (left == right)
        return;
    bool within = from.column == to.column && from.row == to.row;
    float foot = MIN(left, right), top = MAX(left, right);
    struct post start = post_at(mesher->relief, from, within ? AFT : FORE, foot);
    struct post end = post_at(mesher->relief, to, within ? FORE : AFT, foot);
    while (start.at.z < top || end.at.z < top) {
        struct post *post = start.at.z < end.at.z ? &start : &end;
        struct vertex next = next_stop(post, top);
        emit(mesher, right > left, start.at, end.at, next);
        post->at = next;
    }
}

/* The walls that start at the nodes along the foot of a row. */
static void raise_walls(const struct mesher *mesher, int row)
{
    const struct relief *relief = mesher->relief;
    for (struct node node = {0, row}; node.column <= relief->columns; node.column++) {
        struct corner c = corner_at(relief, node);
        raise_wall(mesher, node, (struct node){node.column, row + 1}, c.upper_left, c.upper_right);
        if (is_saddle(c))
            raise_wall(mesher, node, node, c.upper_left, c.lower_right);
        if (c.upper_right != c.lower_right && has_vertex(relief, TOP, node))
            raise_wall(mesher, node, next_vertex(relief, TOP, node), c.upper_right, c.lower_right);
    }
}

void mesh_row(const struct relief *relief, int row, struct mesh_visitor visitor)
{
    struct mesher mesher = {relief, visitor};
    fill_row(&mesher, UNDERSIDE, row);
    fill_row(&mesher, TOP, row);
    raise_walls(&mesher, row);
}

void mesh_relief(const struct relief *relief, struct mesh_visitor visitor)
{
    for (int row = 0; row <= relief->rows; row++)
        mesh_row(relief, row, visitor);
}

static void count_triangle(void *context, const struct vertex corner[3])
{
    (void)corner;
    ++*(size_t *)context;
}

size_t mesh_count(const struct relief *relief)
{
    size_t count = 0;
    mesh_relief(relief, (struct mesh_visitor){count_triangle, &count});
    return count;
}
