/* Reads the model of a 3MF file, through libxml2's streaming parser. */
#include "export/print/threemf.h"

#include "base/archive.h"
#include "base/numeric.h"
#include "base/text.h"

#include <float.h>
#include <libxml/parser.h>
#include <string.h>

#define HINT "compile the design again, or export the plate alone, as STL"

enum { VALUE_BYTES = 512, ATTRIBUTE_FIELDS = 5, CHUNK_BYTES = 1 << 16 };
/* A mesh shrinks about five times, and a run of one byte a thousand. */
enum { MOST_SHRINKAGE = 100, SHRINKAGE_MARGIN = 1 << 17 };

struct reader {
    const char *path;
    struct mesh_visitor visitor;
    struct diag *diag;
    xmlParserCtxtPtr parser;
    bool failed;
    double unit; /* in millimetres */
    int meshes, items;
    struct vertex *vertices;
    size_t vertex_count, capacity, triangles;
};

/* For each attribute libxml2 gives its name, prefix, namespace, value, and the value's end. */
struct element {
    int count;
    const xmlChar **attributes;
};

static bool refuse(struct reader *reader, const char *cause)
{
    if (!reader->failed)
        diag_fail(reader->diag, D2NNC_BAD_INPUT, IN_FILE(reader->path), HINT,
                  "line %d of the model: %s", reader->parser->input->line, cause);
    reader->failed = true;
    return false;
}

/* False, leaving `value` as it was, if there is no such attribute. */
static bool attribute(struct element element, const char *name, char value[VALUE_BYTES])
{
    for (int i = 0; i < element.count; i++) {
        const xmlChar **field = element.attributes + i * ATTRIBUTE_FIELDS;
        if (field[1] || strcmp((const char *)field[0], name) != 0)
            continue;
        size_t length = (size_t)MIN(field[4] - field[3], VALUE_BYTES - 1);
        memcpy(value, field[3], length);
        value[length] = 0;
        return true;
    }
    return false;
}

static bool three_numbers(struct element element, const char *const names[3], double number[3])
{
    char value[VALUE_BYTES];
    for (int i = 0; i < 3; i++)
        if (!attribute(element, names[i], value) ||
            !text_number(text_trim(value), true, number + i))
            return false;
    return true;
}

static bool read_model(struct reader *reader, struct element element)
{
    static const struct {
        const char *name;
        double millimetres;
    } units[] = {{"micron", 1e-3}, {"millimeter", 1}, {"centimeter", 10},
                 {"inch", 25.4},   {"foot", 304.8},   {"meter", 1e3}};
    char unit[VALUE_BYTES] = "millimeter";
    attribute(element, "unit", unit);
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (text_same(unit, units[i].name)) {
            reader->unit = units[i].millimetres;
            return true;
        }
    return refuse(reader, "the unit is not one of 3MF's");
}

static bool make_room(struct reader *reader)
{
    if (reader->vertex_count < reader->capacity)
        return true;
    if (reader->vertex_count >= MESH_MAX_TRIANGLES)
        return refuse(reader, "the mesh has more vertices than any plate");
    size_t capacity = 2 * reader->capacity + 1024;
    struct vertex *vertices = mem_resize(reader->vertices, capacity, sizeof *vertices);
    if (!vertices)
        return diag_no_memory(reader->diag);
    reader->vertices = vertices;
    reader->capacity = capacity;
    return true;
}

static bool read_vertex(struct reader *reader, struct element element)
{
    double at[3], unit = reader->unit;
    if (!three_numbers(element, (const char *[]){"x", "y", "z"}, at) ||
        unit * fmax(fabs(at[0]), fmax(fabs(at[1]), fabs(at[2]))) > FLT_MAX)
        return refuse(reader, "a vertex needs numbers for x, y and z");
    if (!make_room(reader))
        return false;
    reader->vertices[reader->vertex_count++] =
        (struct vertex){(float)(unit * at[0]), (float)(unit * at[1]), (float)(unit * at[2])};
    return true;
}

static bool read_triangle(struct reader *reader, struct element element)
{
    double number[3];
    if (!three_numbers(element, (const char *[]){"v1", "v2", "v3"}, number))
        return refuse(reader, "a triangle needs numbers for v1, v2 and v3");
    if (++reader->triangles > MESH_MAX_TRIANGLES)
        return refuse(reader, "the mesh has more triangles than any plate");
    struct vertex corner[3];
    for (int i = 0; i < 3; i++) {
        if (number[i] < 0 || number[i] >= (double)reader->vertex_count ||
            number[i] != floor(number[i]))
            return refuse(reader, "a triangle names a vertex that the mesh does not have");
        corner[i] = reader->vertices[(size_t)number[i]];
    }
    reader->visitor.triangle(reader->visitor.context, corner);
    return true;
}

static bool read_mesh(struct reader *reader, struct element element)
{
    (void)element;
    return ++reader->meshes == 1 || refuse(reader, "there is more than one mesh");
}

/* A transform is a 3 x 3 matrix and then a shift. */
static bool check_transform(struct reader *reader, struct element element)
{
    char value[VALUE_BYTES];
    if (!attribute(element, "transform", value))
        return true;
    const char *next = value;
    for (int i = 0; i < 9; i++) {
        double number;
        next = text_scan_number(next + strspn(next, " "), &number);
        if (!next || fabs(number - (i % 4 == 0)) > 1e-6)
            return refuse(reader, "the plate has been turned, mirrored or scaled");
    }
    return true;
}

static bool read_item(struct reader *reader, struct element element)
{
    if (++reader->items > 1)
        return refuse(reader, "there is more than one part on the bed");
    return check_transform(reader, element);
}

static void start_element(void *context, const xmlChar *name, const xmlChar *prefix,
                          const xmlChar *uri, int namespace_count, const xmlChar **namespaces,
                          int count, int defaulted, const xmlChar **attributes)
{
    static const struct {
        const char *name;
        bool (*read)(struct reader *reader, struct element element);
    } elements[] = {{"triangle", read_triangle}, {"vertex", read_vertex},
                    {"model", read_model},       {"mesh", read_mesh},
                    {"item", read_item},         {"component", check_transform}};
    (void)prefix, (void)namespace_count, (void)namespaces, (void)defaulted;
    struct reader *reader = context;
    if (reader->failed || !uri || strcmp((const char *)uri, THREEMF_NAMESPACE) != 0)
        return;
    for (size_t i = 0; i < COUNT_OF(elements); i++)
        if (strcmp((const char *)name, elements[i].name) == 0)
            reader->failed = !elements[i].read(reader, (struct element){count, attributes});
}

static void start_doctype(void *context, const xmlChar *name, const xmlChar *external,
                          const xmlChar *system)
{
    (void)name, (void)external, (void)system;
    struct reader *reader = context;
    refuse(reader, "3MF allows no DOCTYPE");
    xmlStopParser(reader->parser);
}

/* With no bytes, ends the document. */
static bool parse(struct reader *reader, const char *bytes, size_t count)
{
    xmlParseChunk(reader->parser, bytes, (int)count, count == 0);
    return reader->parser->wellFormed ? !reader->failed : refuse(reader, "the XML is damaged");
}

static bool refuse_file(struct reader *reader, const char *cause)
{
    return diag_error(reader->diag, IN_FILE(reader->path), HINT, "%s", cause);
}

static bool refuse_archive(struct reader *reader, const struct archive *archive)
{
    static const char *const causes[] = {
        [ARCHIVE_NOT_ZIP] = "the file is cut short, or is not 3MF: it has no ZIP directory",
        [ARCHIVE_UNSUPPORTED] = "the model is packed by a method that 3MF does not allow",
        [ARCHIVE_DAMAGED] = "the archive is damaged"};
    return !archive_report_system_fault(archive, reader->diag) &&
           refuse_file(reader, causes[archive->fault]);
}

static bool find_model(struct reader *reader, struct archive *archive, struct archive_member *model)
{
    int models = 0;
    struct archive_member member;
    for (size_t i = 0; i < archive->count && archive_member(archive, i, &member); i++)
        if (text_ends_with(member.name, ".model") && ++models == 1)
            *model = member;
    if (archive->fault)
        return refuse_archive(reader, archive);
    return models == 1 || refuse_file(reader, models ? "the archive holds several models"
                                                     : "the archive holds no model");
}

static bool unpack_model(struct reader *reader, struct archive *archive)
{
    struct archive_member model = {0};
    if (!find_model(reader, archive, &model))
        return false;
    char chunk[CHUNK_BYTES];
    uint64_t most = MOST_SHRINKAGE * (model.packed_size + SHRINKAGE_MARGIN), total = 0;
    archive_start(archive, model.index);
    for (size_t count; (count = archive_read(archive, chunk, sizeof chunk)) && !archive->fault;) {
        total += count;
        if (MAX(total, model.size) > most)
            return refuse_file(reader,
                               "the model unpacks to over 100 times its size, as no mesh does");
        if (!parse(reader, chunk, count))
            return false;
    }
    return archive->fault ? refuse_archive(reader, archive) : parse(reader, NULL, 0);
}

bool threemf_read(const char *path, struct mesh_visitor visitor, struct diag *diag)
{
    struct reader reader = {.path = path, .visitor = visitor, .diag = diag, .unit = 1};
    xmlSAXHandler handler = {.initialized = XML_SAX2_MAGIC,
                             .startElementNs = start_element,
                             .internalSubset = start_doctype};
    reader.parser = xmlCreatePushParserCtxt(&handler, &reader, NULL, 0, NULL);
    if (!reader.parser)
        return diag_no_memory(diag);
    xmlCtxtUseOptions(reader.parser, XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
    struct archive archive;
    bool ok = archive_open(&archive, path) ? unpack_model(&reader, &archive)
                                           : refuse_archive(&reader, &archive);
    archive_close(&archive);
    xmlFreeParserCtxt(reader.parser);
    mem_free(reader.vertices);
    return ok;
}
