/* Writes 3MF. The relief is meshed twice, for its vertices and then for its triangles. A vertex is
 * used by two neighbouring rows at most, so only those rows' vertices need remembering. */
#include "export/print/threemf.h"

#include "base/archive.h"
#include "base/mem.h"

#include <stdio.h>
#include <string.h>

#define XML_DECLARATION "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
#define PACKAGE_SCHEMAS "http://schemas.openxmlformats.org/package/2006/"
#define MODEL_RELATION "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"
#define MODEL_PART "3D/3dmodel.model"

/* A row has two lines of nodes. A node has two halves, each with the underside and four heights. */
enum { ROW_VERTICES_PER_NODE = 2 * 2 * 5, LINE_BYTES = 128 };

struct known_vertex {
    struct vertex at;
    uint32_t number;
    int row; /* that used it first; the entry is free in any other */
};

struct numbering {
    struct strbuf *out;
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

/* strbuf_printf formats twice, and formatting is most of the work. */
DIAG_FORMAT(2) static void put_line(struct numbering *numbering, const char *format, ...)
{
    char line[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    strbuf_puts(numbering->out, line);
}

static void write_vertices(void *context, const struct vertex corner[3])
{
    struct numbering *numbering = context;
    for (int i = 0; i < 3; i++) {
        uint32_t fresh = numbering->count;
        if (number_of(numbering, corner[i]) == fresh)
            put_line(numbering, "<vertex x=\"%.9g\" y=\"%.9g\" z=\"%.9g\"/>\n", corner[i].x,
                     corner[i].y, corner[i].z);
    }
}

static void write_triangle(void *context, const struct vertex corner[3])
{
    struct numbering *numbering = context;
    uint32_t number[3];
    for (int i = 0; i < 3; i++)
        number[i] = number_of(numbering, corner[i]);
    put_line(numbering, "<triangle v1=\"%u\" v2=\"%u\" v3=\"%u\"/>\n", number[0], number[1],
             number[2]);
}

/* How far the model has been written. */
struct progress {
    const struct relief *relief;
    const char *name;
    struct numbering numbering;
    int row;
    bool vertices_done;
};

static void write_opening(struct strbuf *out, const char *name)
{
    strbuf_printf(out,
                  XML_DECLARATION "<model unit=\"millimeter\" xmlns=\"" THREEMF_NAMESPACE "\">\n"
                                  "<metadata name=\"Application\">d2nnc</metadata>\n<resources>\n"
                                  "<object id=\"1\" name=\"%s\" type=\"model\">\n<mesh>\n"
                                  "<vertices>\n",
                  name);
}

static void write_ending(struct strbuf *out, const struct relief *relief)
{
    strbuf_printf(out,
                  "</triangles>\n</mesh>\n</object>\n</resources>\n<build>\n"
                  "<item objectid=\"1\" transform=\"1 0 0 0 1 0 0 0 1 %.9g %.9g 0\"/>\n"
                  "</build>\n</model>\n",
                  (float)-relief->x[0], (float)-relief->y[0]);
}

static bool write_next_row(void *context, struct strbuf *out)
{
    struct progress *progress = context;
    struct numbering *numbering = &progress->numbering;
    if (progress->row == 0) {
        if (progress->vertices_done)
            strbuf_puts(out, "</vertices>\n<triangles>\n");
        else
            write_opening(out, progress->name);
        /* Skipping rows frees both tables. */
        numbering->row += 2;
        numbering->count = 0;
    }
    numbering->out = out;
    mesh_row(progress->relief, progress->row++,
             (struct mesh_visitor){progress->vertices_done ? write_triangle : write_vertices,
                                   numbering});
    numbering->row++;
    if (progress->row <= progress->relief->rows)
        return true;
    if (progress->vertices_done) {
        write_ending(out, progress->relief);
        return false;
    }
    progress->row = 0;
    progress->vertices_done = true;
    return true;
}

static void add_contents(struct archive_writer *writer)
{
    static const char types[] = XML_DECLARATION
        "<Types xmlns=\"" PACKAGE_SCHEMAS "content-types\">\n"
        "<Default Extension=\"rels\" "
        "ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/>\n"
        "<Default Extension=\"model\" "
        "ContentType=\"application/vnd.ms-package.3dmanufacturing-3dmodel+xml\"/>\n"
        "</Types>\n";
    static const char relations[] =
        XML_DECLARATION "<Relationships xmlns=\"" PACKAGE_SCHEMAS "relationships\">\n"
                        "<Relationship Id=\"model\" Target=\"/" MODEL_PART
                        "\" Type=\"" MODEL_RELATION "\"/>\n</Relationships>\n";
    archive_add_bytes(writer, "[Content_Types].xml", types, strlen(types));
    archive_add_bytes(writer, "_rels/.rels", relations, strlen(relations));
}

bool threemf_write(const struct relief *relief, struct folder *folder, const char *name,
                   struct diag *diag)
{
    struct progress progress = {relief, name, .numbering.capacity = 1};
    struct numbering *numbering = &progress.numbering;
    while (numbering->capacity <= ROW_VERTICES_PER_NODE * ((size_t)relief->columns + 1))
        numbering->capacity *= 2;
    numbering->table = MEM_NEW(struct known_vertex, 2 * numbering->capacity);
    if (!numbering->table)
        return diag_no_memory(diag);
    struct archive_writer *writer = archive_create(folder, name);
    if (writer) {
        add_contents(writer);
        archive_add_stream(writer, MODEL_PART, write_next_row, &progress);
    }
    bool ok = writer && archive_commit(writer);
    mem_free(numbering->table);
    return ok;
}
