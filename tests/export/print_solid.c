/* Checks of a mesh: our own count of its edges, and the opinions of admesh and PrusaSlicer. */
#include "tests/export/print_solid.h"

#include "base/numeric.h"
#include "tests/export/print_fixture.h"
#include "tests/export/programs.h"

#include <stdlib.h>
#include <string.h>

static void cross_product(const struct facet *facet, double product[3])
{
    double u[3], v[3];
    for (int axis = 0; axis < 3; axis++) {
        u[axis] = (double)facet->corner[1][axis] - facet->corner[0][axis];
        v[axis] = (double)facet->corner[2][axis] - facet->corner[0][axis];
    }
    for (int axis = 0; axis < 3; axis++)
        product[axis] =
            u[(axis + 1) % 3] * v[(axis + 2) % 3] - u[(axis + 2) % 3] * v[(axis + 1) % 3];
}

struct solid solid_load(const char *path)
{
    size_t size;
    char *bytes = file_bytes(path, &size);
    uint32_t count;
    ck_assert(size > 84 && strncmp(bytes, "solid", 5) != 0);
    memcpy(&count, bytes + 80, sizeof count);
    ck_assert_uint_eq(size, 84 + 50 * (size_t)count);
    struct solid solid = {
        count, (struct facet *)(bytes + 84), {1e9, 1e9, 1e9}, {-1e9, -1e9, -1e9}, 0};
    for (const struct facet *facet = solid.facets; facet < solid.facets + count; facet++) {
        double product[3];
        cross_product(facet, product);
        for (int axis = 0; axis < 3; axis++) {
            solid.volume += product[axis] * facet->corner[0][axis] / 6;
            for (int i = 0; i < 3; i++) {
                solid.low[axis] = fmin(solid.low[axis], facet->corner[i][axis]);
                solid.high[axis] = fmax(solid.high[axis], facet->corner[i][axis]);
            }
        }
    }
    return solid;
}

static const char *facet_fault(const struct facet *facet)
{
    double product[3];
    cross_product(facet, product);
    double length = sqrt(square(product[0]) + square(product[1]) + square(product[2]));
    if (length == 0)
        return "a facet has no area";
    for (int axis = 0; axis < 3; axis++) {
        if (!(fabs(facet->normal[axis] - product[axis] / length) < 1e-6))
            return "a normal is wrong";
        for (int i = 0; i < 3; i++)
            if (facet->corner[i][axis] == 0 && signbit(facet->corner[i][axis]))
                return "a coordinate is -0";
    }
    if (product[2] != 0 && (product[0] != 0 || product[1] != 0))
        return "a facet slopes";
    if (product[2] != 0 && (product[2] < 0) != (facet->corner[0][2] == 0))
        return "a facet is upside down";
    return NULL;
}

/* From a facet's corner to its next one. Corners are compared bit for bit. */
struct edge {
    unsigned char ends[2][12];
    size_t corner;
};

static int compare_edges(const void *a, const void *b)
{
    return memcmp(((const struct edge *)a)->ends, ((const struct edge *)b)->ends, 24);
}

static size_t next_corner(size_t corner)
{
    return corner - corner % 3 + (corner + 1) % 3;
}

static struct edge edge_between(const struct solid *solid, size_t from, size_t to)
{
    struct edge edge = {.corner = from};
    const char *corners = (const char *)&solid->facets[from / 3] + offsetof(struct facet, corner);
    memcpy(edge.ends[0], corners + 12 * (from % 3), 12);
    memcpy(edge.ends[1], corners + 12 * (to % 3), 12);
    return edge;
}

/* Disjoint sets: `parent` is 0 for a root, and otherwise an index plus 1. */
static size_t root_of(size_t *parent, size_t item)
{
    size_t root = item;
    while (parent[root])
        root = parent[root] - 1;
    if (root != item)
        parent[item] = root + 1;
    return root;
}

static bool unite(size_t *parent, size_t a, size_t b)
{
    a = root_of(parent, a);
    b = root_of(parent, b);
    if (a != b)
        parent[MAX(a, b)] = MIN(a, b) + 1;
    return a != b;
}

static const char *edge_fault(const struct solid *solid, const struct edge *edges, size_t *sets)
{
    size_t count = 3 * solid->count, shells = solid->count, fans = count, vertices = 0;
    for (size_t i = 0; i < count; i++) {
        size_t corner = edges[i].corner;
        if (i > 0 && compare_edges(&edges[i - 1], &edges[i]) == 0)
            return "an edge has more than two faces";
        struct edge reversed = edge_between(solid, next_corner(corner), corner);
        const struct edge *twin = bsearch(&reversed, edges, count, sizeof *edges, compare_edges);
        if (!twin)
            return "an edge is open";
        vertices += i == 0 || memcmp(edges[i - 1].ends[0], edges[i].ends[0], 12) != 0;
        fans -= unite(sets, corner, next_corner(twin->corner));
        shells -= unite(sets + count, corner / 3, twin->corner / 3);
    }
    return fans != vertices ? "the surface is pinched" : shells != 1 ? "it is in pieces" : NULL;
}

const char *solid_fault(const struct solid *solid)
{
    for (size_t i = 0; i < solid->count; i++)
        if (facet_fault(&solid->facets[i]))
            return facet_fault(&solid->facets[i]);
    struct edge *edges = MEM_NEW(struct edge, 3 * solid->count);
    size_t *sets = MEM_NEW(size_t, 4 * solid->count);
    ck_assert(edges && sets);
    for (size_t corner = 0; corner < 3 * solid->count; corner++)
        edges[corner] = edge_between(solid, corner, next_corner(corner));
    qsort(edges, 3 * solid->count, sizeof *edges, compare_edges);
    const char *fault = edge_fault(solid, edges, sets);
    mem_free(edges);
    mem_free(sets);
    return fault;
}

struct solid solid_sound(const char *path)
{
    struct solid solid = solid_load(path);
    const char *fault = solid_fault(&solid);
    ck_assert_msg(!fault, "%s: %s", path, fault);
    return solid;
}

static bool lies_under(const struct facet *facet, double x, double y)
{
    for (int i = 0; i < 3; i++) {
        double from_x = facet->corner[i][0], from_y = facet->corner[i][1];
        double to_x = facet->corner[(i + 1) % 3][0], to_y = facet->corner[(i + 1) % 3][1];
        if ((to_x - from_x) * (y - from_y) - (to_y - from_y) * (x - from_x) < -1e-12)
            return false;
    }
    return true;
}

double solid_top(const struct solid *solid, double x, double y)
{
    double top = 0;
    for (const struct facet *facet = solid->facets; facet < solid->facets + solid->count; facet++)
        if (facet->normal[2] > 0 && lies_under(facet, x, y))
            top = fmax(top, facet->corner[0][2]);
    return top;
}

/* Each file's report must have the line `label`, with `value` after the next `separator`. */
static void assert_lines(const char *report, const char *label, char separator, const char *value,
                         int files)
{
    for (const char *line = strstr(report, label); line; line = strstr(line + 1, label), files--) {
        const char *found = strchr(line, separator) + 1;
        found += strspn(found, " ");
        size_t length = strcspn(found, " \n");
        ck_assert_msg(length == strlen(value) && strncmp(found, value, length) == 0, "%.80s", line);
    }
    ck_assert_msg(files == 0, "\"%s\" is missing %d times from:\n%.2000s", label, files, report);
}

void assert_admesh_content(const char *pattern, int files)
{
    static const char *const counters[] = {"Total disconnected facets",
                                           "Degenerate facets",
                                           "Edges fixed",
                                           "Facets removed",
                                           "Facets added",
                                           "Facets reversed",
                                           "Backwards edges",
                                           "Normals fixed"};
    if (!program_works("admesh", "command -v admesh"))
        return;
    struct strbuf report = {0};
    program_run(&report, "cd '%s' && for file in %s; do admesh $file; done", scratch(""), pattern);
    for (size_t i = 0; i < COUNT_OF(counters); i++)
        assert_lines(strbuf_text(&report), counters[i], ':', "0", files);
    assert_lines(strbuf_text(&report), "Number of parts", ':', "1", files);
    strbuf_free(&report);
}

void assert_slicer_content(const char *pattern, int files)
{
    if (!program_works("PrusaSlicer", "command -v prusa-slicer"))
        return;
    struct strbuf report = {0};
    program_run(&report, "cd '%s' && prusa-slicer --info %s", scratch(""), pattern);
    assert_lines(strbuf_text(&report), "manifold ", '=', "yes", files);
    assert_lines(strbuf_text(&report), "number_of_parts", '=', "1", files);
    ck_assert_msg(!strstr(strbuf_text(&report), "_fixed") &&
                      !strstr(strbuf_text(&report), "_removed"),
                  "%.2000s", strbuf_text(&report));
    strbuf_free(&report);
}
