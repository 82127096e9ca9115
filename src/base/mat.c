/* MATLAB's .mat files, through matio. A variable's size is checked before it is unpacked. */
#include "base/mat.h"

#include "base/cap.h"
#include "base/numeric.h"
#include "base/text.h"

#include <matio.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#define MOST_BYTES 4294967296.0
/* In version 7.3, what stands first in place of a string, a table or a categorical array. */
#define OBJECT_MARK 0xDD000000U
/* The limit on compression, in values for each byte of the file, once there are this many. */
enum { BOMB_RATIO = 250, BOMB_LEAST_VALUES = 64 << 20 };
enum { DEEPEST_STRUCTURE = 4, LONGEST_WORD = 1024, HEADER_SIZE = 128 };

/* matio goes on after many faults, and tells of them only through its log. */
static _Thread_local char fault[200];

static void on_log(int level, char *message)
{
    if (!fault[0] && level & (MATIO_LOG_LEVEL_ERROR | MATIO_LOG_LEVEL_CRITICAL))
        snprintf(fault, sizeof fault, "%.*s", (int)strcspn(message, "\n"), message);
}

struct reader {
    const char *path;
    struct mat_file *file;
    struct diag *diag;
    double file_size, values, bytes;
};

bool mat_is_name(const char *name)
{
    return text_ends_with(name, ".mat");
}

static bool refuse(const struct reader *reader, const char *cause)
{
    return diag_error(reader->diag, IN_FILE(reader->path),
                      "copy it again, or save only the arrays that are needed, with save -v7",
                      "cannot read this MATLAB file: %s", cause);
}

static double count_of(const matvar_t *variable)
{
    double count = variable->dims != NULL;
    for (int d = 0; variable->dims && d < variable->rank; d++)
        count *= (double)variable->dims[d];
    return count;
}

static size_t member_count(const matvar_t *variable)
{
    bool holder = variable->class_type == MAT_C_CELL || variable->class_type == MAT_C_STRUCT;
    return holder && variable->data ? variable->nbytes / sizeof(matvar_t *) : 0;
}

static matvar_t *member(const matvar_t *variable, size_t index)
{
    return ((matvar_t **)variable->data)[index];
}

static void weigh(struct reader *reader, const matvar_t *variable)
{
    if (!variable || variable->class_type == MAT_C_SPARSE)
        return;
    size_t size = Mat_SizeOfClass(variable->class_type);
    reader->values += count_of(variable);
    reader->bytes += count_of(variable) * (size >= 1 && size < 8 ? (double)size : 8) *
                     (variable->isComplex ? 2 : 1);
    for (size_t i = 0; i < member_count(variable); i++)
        weigh(reader, member(variable, i));
}

static bool check_size(struct reader *reader, const matvar_t *variable)
{
    weigh(reader, variable);
    if (reader->bytes > MOST_BYTES)
        return refuse(reader, "its arrays are over the limit of 4 GiB");
    return reader->values <= fmax(BOMB_LEAST_VALUES, BOMB_RATIO * reader->file_size) ||
           refuse(reader, "it is cut short, or is a compression bomb");
}

/* Says how many there were. */
static size_t decode_characters(const matvar_t *text, uint32_t *code, size_t most)
{
    const uint8_t *at = text->data, *end = at ? at + text->nbytes : NULL;
    struct npy unit = {'u', (int)clamp(text->data_size, 1, 4), .big_endian = npy_host_is_big()};
    size_t count = 0;
    for (; at && at + unit.item_size <= end && count < most; at += unit.item_size) {
        uint32_t value = (uint32_t)npy_real(&unit, at);
        bool utf8 = text->data_type == MAT_T_UTF8 && value >= 0x80;
        if (utf8 && value < 0xC0 && count)
            code[count - 1] = code[count - 1] << 6 | (value & 0x3F);
        else
            code[count++] = !utf8 ? value : value & (value < 0xE0 ? 0x1F : value < 0xF0 ? 0x0F : 7);
    }
    return count;
}

static uint32_t *begin_words(struct reader *reader, size_t count, size_t length,
                             struct mat_array *array)
{
    uint32_t *words = ARENA_NEW(&reader->file->arena, uint32_t, count * length);
    array->layout = (struct npy){'U', 4 * (int)length, .big_endian = npy_host_is_big(),
                                 .dimensions = count > 1, .shape = {count}};
    array->items = (const uint8_t *)words;
    return words;
}

/* Each row of a matrix of characters is a word. */
static bool take_characters(struct reader *reader, const matvar_t *text, struct mat_array *array)
{
    if (text->rank != 2 || text->dims[0] == 0 || text->dims[1] > LONGEST_WORD)
        return true;
    size_t rows = text->dims[0], length = text->dims[1];
    uint32_t *words = begin_words(reader, rows, length, array);
    uint32_t *stored = MEM_NEW(uint32_t, rows * length + 1);
    bool ok = words && stored;
    size_t count = ok ? decode_characters(text, stored, rows * length + 1) : 0;
    for (size_t i = 0; i < MIN(count, rows * length); i++)
        words[i % rows * length + i / rows] = stored[i];
    mem_free(stored);
    return ok || diag_no_memory(reader->diag);
}

static bool take_cells(struct reader *reader, const matvar_t *cells, struct mat_array *array)
{
    size_t count = member_count(cells), length = 1;
    for (size_t i = 0; i < count; i++) {
        const matvar_t *cell = member(cells, i);
        if (!cell || cell->class_type != MAT_C_CHAR || count_of(cell) > LONGEST_WORD)
            return true;
        length = MAX(length, (size_t)count_of(cell) + 1);
    }
    uint32_t *words = begin_words(reader, count, length, array);
    for (size_t i = 0; words && i < count; i++)
        decode_characters(member(cells, i), words + i * length, length);
    return words || diag_no_memory(reader->diag);
}

static char kind_of(const matvar_t *variable)
{
    enum matio_classes class = variable->class_type;
    if (variable->isComplex)
        return class == MAT_C_DOUBLE || class == MAT_C_SINGLE ? 'c' : 'V';
    if (class < MAT_C_DOUBLE || class > MAT_C_UINT64)
        return 'V';
    if (class == MAT_C_DOUBLE || class == MAT_C_SINGLE)
        return 'f';
    return (class - MAT_C_INT8) % 2 ? 'u' : 'i';
}

/* matio keeps the real parts apart from the imaginary ones. */
static bool interleave(struct reader *reader, const mat_complex_split_t *parts,
                       struct mat_array *array)
{
    size_t count = npy_count(&array->layout), size = (size_t)array->layout.item_size;
    uint8_t *items = arena_alloc(&reader->file->arena, count, 2 * size);
    for (size_t i = 0; items && i < count; i++) {
        memcpy(items + 2 * i * size, (const uint8_t *)parts->Re + i * size, size);
        memcpy(items + (2 * i + 1) * size, (const uint8_t *)parts->Im + i * size, size);
    }
    array->layout.item_size *= 2;
    array->items = items;
    return items || diag_no_memory(reader->diag);
}

static bool take_numbers(struct reader *reader, const matvar_t *variable, struct mat_array *array)
{
    struct npy *layout = &array->layout;
    layout->kind = kind_of(variable);
    if (layout->kind == 'V')
        return true;
    layout->item_size = (int)Mat_SizeOfClass(variable->class_type);
    array->items = variable->data;
    const mat_complex_split_t *parts = layout->kind == 'c' ? variable->data : NULL;
    if (!variable->data || variable->nbytes < npy_count(layout) * layout->item_size ||
        (parts && !(parts->Re && parts->Im)))
        return refuse(reader, "it is damaged or cut short");
    return !parts || interleave(reader, parts, array);
}

static bool take_array(struct reader *reader, const matvar_t *variable, const char *name)
{
    struct mat_file *file = reader->file;
    if (file->count == MAT_MOST_ARRAYS)
        return refuse(reader, "it has more than 256 arrays");
    struct mat_array *array = &file->array[file->count++];
    struct npy *layout = &array->layout;
    *array = (struct mat_array){
        name, .layout = {'V', 1, .big_endian = npy_host_is_big(), .fortran = true}};
    for (int d = 0; d < variable->rank; d++)
        if (variable->rank > 2 || variable->dims[d] > 1)
            layout->shape[layout->dimensions++] = variable->dims[d];
    if (variable->class_type == MAT_C_CHAR)
        return take_characters(reader, variable, array);
    return variable->class_type == MAT_C_CELL ? take_cells(reader, variable, array)
                                              : take_numbers(reader, variable, array);
}

static bool take(struct reader *reader, const matvar_t *variable, const char *outer, int depth)
{
    if (!variable || !variable->name || variable->rank < 1 || variable->rank > NPY_MAX_DIMENSIONS ||
        count_of(variable) == 0)
        return true;
    const char *name = arena_adopt(&reader->file->arena,
                                   mem_printf("%s%s%s", outer, *outer ? "." : "", variable->name));
    if (!name)
        return diag_no_memory(reader->diag);
    if (variable->class_type != MAT_C_STRUCT || count_of(variable) > 1 ||
        depth == DEEPEST_STRUCTURE)
        return take_array(reader, variable, name);
    bool ok = true;
    for (size_t i = 0; ok && i < member_count(variable); i++)
        ok = take(reader, member(variable, i), name, depth + 1);
    return ok;
}

/* matio misses the class in the files that h5py writes, but HDF5 gives any numbers as doubles. */
static bool read_classless(mat_t *mat, matvar_t *variable)
{
    variable->class_type = MAT_C_DOUBLE;
    variable->data_type = MAT_T_DOUBLE;
    return Mat_VarReadDataAll(mat, variable) == MATIO_E_NO_ERROR && !fault[0] && variable->data &&
           *(const double *)variable->data != OBJECT_MARK;
}

static bool read_variable(struct reader *reader, mat_t *mat, matvar_t *variable)
{
    enum matio_classes class = variable->class_type;
    bool classless = class == MAT_C_EMPTY && Mat_GetVersion(mat) == MAT_FT_MAT73;
    if (!variable->name || !variable->name[0] || (class == MAT_C_EMPTY && !classless) ||
        class == MAT_C_OBJECT || class >= MAT_C_FUNCTION || count_of(variable) == 0)
        return true;
    if (!check_size(reader, variable))
        return false;
    /* matio tells of a lack of memory as it does of damage. HDF5 unpacks into a buffer that
     * doubles. */
    double bytes = (double)count_of(variable) * (double)(classless ? 8 : Mat_SizeOfClass(class));
    if (cap_room() < bytes * (Mat_GetVersion(mat) == MAT_FT_MAT73 ? 3 : 1))
        return diag_no_memory(reader->diag);
    if (classless && !read_classless(mat, variable)) {
        diag_warning(reader->diag, IN_FILE(reader->path), "save it as plain numbers or cellstr",
                     "%s cannot be read, and is left out", variable->name);
        fault[0] = '\0';
        return true;
    }
    if (!classless && Mat_VarReadDataAll(mat, variable) != MATIO_E_NO_ERROR)
        return refuse(reader, "it is damaged or cut short, or is too large for the memory");
    return take(reader, variable, "", 0);
}

static bool read_variables(struct reader *reader, mat_t *mat)
{
    struct mat_file *file = reader->file;
    for (matvar_t *variable; (variable = Mat_VarReadNextInfo(mat));) {
        file->variable[file->variable_count++] = variable;
        if (file->variable_count > MAT_MOST_ARRAYS)
            return refuse(reader, "it has more than 256 arrays");
        if (fault[0])
            break;
        if (!read_variable(reader, mat, variable))
            return false;
    }
    return !fault[0] || refuse(reader, "it is damaged or cut short, or is not as MATLAB writes it");
}

/* Whether the next `length` bytes unpack and have their checksum, as far as `*budget` goes. */
static bool unpacks(FILE *file, uint64_t length, double *budget)
{
    uint8_t in[1 << 14], out[1 << 16];
    z_stream stream = {0};
    int state = inflateInit(&stream);
    while (state == Z_OK && *budget > 0) {
        if (stream.avail_in == 0) {
            stream.next_in = in;
            stream.avail_in = (uInt)fread(in, 1, MIN(length, sizeof in), file);
            length -= stream.avail_in;
        }
        stream.next_out = out;
        stream.avail_out = sizeof out;
        state = inflate(&stream, Z_NO_FLUSH);
        *budget -= (double)(sizeof out - stream.avail_out);
    }
    inflateEnd(&stream);
    return state == Z_OK || state == Z_STREAM_END;
}

/* In version 5, matio takes the end of a file that was cut short for the end of its variables, and
 * tests no checksum. Each variable starts with a type and a length. `budget` is in bytes. */
static bool is_whole(const char *path, uint64_t size, double budget)
{
    FILE *file = fopen(path, "rb");
    uint8_t head[HEADER_SIZE], tag[8];
    bool ok = file && fread(head, sizeof head, 1, file) == 1;
    struct npy number = {'u', 4, .big_endian = ok && head[HEADER_SIZE - 2] == 'M'};
    uint64_t at = HEADER_SIZE;
    while (ok && at < size) {
        ok = fseeko(file, (off_t)at, SEEK_SET) == 0 && fread(tag, sizeof tag, 1, file) == 1;
        uint64_t length = ok ? (uint64_t)npy_real(&number, tag + 4) : 0;
        ok = ok && (npy_real(&number, tag) != MAT_T_COMPRESSED || unpacks(file, length, &budget));
        at = length ? at + sizeof tag + length : size;
    }
    if (file)
        fclose(file);
    return ok && at == size;
}

static bool read_open(struct reader *reader, mat_t *mat)
{
    uint64_t size = (uint64_t)reader->file_size;
    bool five = Mat_GetVersion(mat) == MAT_FT_MAT5;
    if (five && !is_whole(reader->path, size, 0))
        return refuse(reader, "it is cut short");
    return read_variables(reader, mat) &&
           (!five || is_whole(reader->path, size, reader->bytes + BOMB_LEAST_VALUES) ||
            refuse(reader, "the packed data are damaged"));
}

bool mat_read(const char *path, struct mat_file *file, struct diag *diag)
{
    *file = (struct mat_file){0};
    struct stat status;
    if (stat(path, &status)) {
        diag_fail_errno(diag, D2NNC_BAD_INPUT, path, "read");
        return false;
    }
    file->array = ARENA_NEW(&file->arena, struct mat_array, MAT_MOST_ARRAYS);
    file->variable = ARENA_NEW(&file->arena, matvar_t *, MAT_MOST_ARRAYS + 1);
    if (file->arena.failed)
        return diag_no_memory(diag);
    struct reader reader = {path, file, diag, .file_size = (double)status.st_size};
    /* Without a log of our own, HDF5 prints its faults. */
    Mat_LogInitFunc("d2nnc", on_log);
    fault[0] = '\0';
    bool plain = S_ISREG(status.st_mode) && status.st_size > 0;
    mat_t *mat = plain ? Mat_Open(path, MAT_ACC_RDONLY) : NULL;
    bool ok = mat ? read_open(&reader, mat)
                  : refuse(&reader, "it is damaged or cut short, or is in another format");
    if (mat)
        Mat_Close(mat);
    Mat_LogClose();
    return ok;
}

void mat_free(struct mat_file *file)
{
    for (size_t i = 0; i < file->variable_count; i++)
        Mat_VarFree(file->variable[i]);
    arena_free(&file->arena);
    *file = (struct mat_file){0};
}
