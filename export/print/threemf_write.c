/* Writes 3MF. The relief is meshed twice, for its vertices and then for its triangles. A vertex is
 * used by two neighbouring rows at most, so only those rows' vertices need remembering. */
#include "export/print/threemf.h"

#include "export/print/package.h"

#include <string.h>

#define XML_DECLARATION "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
#define PACKAGE_SCHEMAS "http://schemas.openxmlformats.org/package/2006/"
#define MODEL_RELATION "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"
#define MODEL_PART "3D/3dmodel.model"

/* A row has two lines of nodes. A node has two halves, each with the underside and four heights. */
enum { ROW_VERTICES_PER_NODE = 2 * 2 * 5 };

struct known_vertex {
    struct vertex at;
    uint32_t number;
    int row; /* that used it first; the entry is free in any other */
};

struct numbering {
    struct package *package;
    struct known_vertex *table; /* two hash tables: for even and for odd rows */
    size_t capacity;            /* of each; a power of two */
    int row;
    uint32_t count;
};

/* The entry of a vertex in a row's table, or the free one where it belongs. */
static struct known_vertex *look_up(const struct numbering *numbering, int row, struct vertex at)
{
    uint32_t word[3];
    memcpy(word, &at, sizeof word);
    uint64_t hash = 0;
    for (int i = 0; i < 3; i++)
        hash = (hash ^ word[i]) * 0x9E3779B97F4A7C15U;
    struct known_vertex *table = numbering->table + (size_t)(row % 2) * numbering->capacity;
    for (size_t i = hash >> 32;; i++) {
        struct known_vertex *entry = &table[i & (numbering->capacity - 1)];
        if (entry->row != row ||
            (entry->at.x == at.x && entry->at.y == at.y && entry->at.z == at.z))
            return entry;
    }
}

static uint32_t number_of(struct numbering *numbering, struct vertex at)
{
    struct known_vertex *entry = look_up(numbering, numbering->row - 1, at);
    if (entry->row == numbering->row - 1)
        return entry->number;
    entry = look_up(numbering, numbering->row, at);
    if (entry->row != numbering->row)
        *entry = (struct known_vertex){at, numbering->count++, numbering->row};
    return entry->number;
}

static void write_vertices(void *context, const struct vertex corner[3])
{
    struct numbering *numbering = context;
    for (int i = 0; i < 3; i++) {
        uint32_t fresh = numbering->count;
        if (number_of(numbering, corner[i]) == fresh)
            package_printf(numbering->package, "<vertex x=\"%.9g\" y=\"%.9g\" z=\"%.9g\"/>\n",
                           corner[i].x, corner[i].y, corner[i].z);
    }
}

static void write_triangle(void *context, const struct vertex corner[3])
{
    struct numbering *numbering = context;
    uint32_t number[3];
    for (int i = 0; i < 3; i++)
        number[i] = number_of(numbering, corner[i]);
    package_printf(numbering->package, "<triangle v1=\"%u\" v2=\"%u\" v3=\"%u\"/>\n", number[0],
                   number[1], number[2]);
}

static void write_list(struct numbering *numbering, const struct relief *relief, const char *list,
                       void (*triangle)(void *, const struct vertex[3]))
{
    package_printf(numbering->package, "<%s>\n", list);
    /* Skipping rows frees both tables. */
    numbering->row += 2;
    numbering->count = 0;
    for (int row = 0; row <= relief->rows; row++, numbering->row++)
        mesh_row(relief, row, (struct mesh_visitor){triangle, numbering});
    package_printf(numbering->package, "</%s>\n", list);
}

static void write_contents(struct package *package)
{
    package_part(package, "[Content_Types].xml");
    package_printf(package, XML_DECLARATION
                   "<Types xmlns=\"" PACKAGE_SCHEMAS "content-types\">\n"
                   "<Default Extension=\"rels\" "
                   "ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/>\n"
                   "<Default Extension=\"model\" "
                   "ContentType=\"application/vnd.ms-package.3dmanufacturing-3dmodel+xml\"/>\n"
                   "</Types>\n");
    package_part(package, "_rels/.rels");
    package_printf(package,
                   XML_DECLARATION "<Relationships xmlns=\"" PACKAGE_SCHEMAS "relationships\">\n"
                                   "<Relationship Id=\"model\" Target=\"/" MODEL_PART
                                   "\" Type=\"" MODEL_RELATION "\"/>\n</Relationships>\n");
}

static void write_model(struct numbering *numbering, const struct relief *relief, const char *name)
{
    package_part(numbering->package, MODEL_PART);
    package_printf(numbering->package,
                   XML_DECLARATION "<model unit=\"millimeter\" xmlns=\"" THREEMF_NAMESPACE "\">\n"
                                   "<metadata name=\"Application\">d2nnc</metadata>\n<resources>\n"
                                   "<object id=\"1\" name=\"%s\" type=\"model\">\n<mesh>\n",
                   name);
    write_list(numbering, relief, "vertices", write_vertices);
    write_list(numbering, relief, "triangles", write_triangle);
    package_printf(numbering->package,
                   "</mesh>\n</object>\n</resources>\n<build>\n"
                   "<item objectid=\"1\" transform=\"1 0 0 0 1 0 0 0 1 %.9g %.9g 0\"/>\n"
                   "</build>\n</model>\n",
                   (float)-relief->x[0], (float)-relief->y[0]);
}

bool threemf_write(const struct relief *relief, struct folder *folder, const char *name,
                   struct diag *diag)
{
    struct numbering numbering = {.capacity = 1};
    while (numbering.capacity <= ROW_VERTICES_PER_NODE * ((size_t)relief->columns + 1))
        numbering.capacity *= 2;
    numbering.table = MEM_NEW(struct known_vertex, 2 * numbering.capacity);
    if (!numbering.table)
        return diag_no_memory(diag);
    numbering.package = package_open(folder, name, diag);
    if (numbering.package) {
        write_contents(numbering.package);
        write_model(&numbering, relief, name);
    }
    mem_free(numbering.table);
    return numbering.package && package_commit(numbering.package);
}
