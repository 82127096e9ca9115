/* A binary STL as the tests see it, through none of the emitter's code. Lengths are in mm. */
#ifndef TESTS_EXPORT_PRINT_SOLID_H
#define TESTS_EXPORT_PRINT_SOLID_H

#include <stdbool.h>
#include <stddef.h>

struct __attribute__((packed)) facet {
    float normal[3], corner[3][3];
    unsigned short spare;
};

struct solid {
    size_t count;
    struct facet *facets; /* valid until fixture_free */
    double low[3], high[3];
    double volume;
};

struct solid solid_load(const char *path);
/* What would make a slicer repair the mesh, or keep it from being a stepped relief; or NULL. */
const char *solid_fault(const struct solid *solid);
/* Loads a file that must have no fault. */
struct solid solid_sound(const char *path);
/* The height of the solid over a point; 0 where there is none. */
double solid_top(const struct solid *solid, double x, double y);

/* admesh must repair nothing, and PrusaSlicer find one manifold part, in each file that matches a
 * shell pattern in the scratch folder. PrusaSlicer alone reads 3MF. */
void assert_admesh_content(const char *pattern, int files);
void assert_slicer_content(const char *pattern, int files);

#endif
