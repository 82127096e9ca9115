/* Fuzz targets for data sets: IDX, NumPy and CSV, each through the whole of data_load. */
#include "tests/fuzz/fuzz.h"

#include "base/archive.h"
#include "base/numeric.h"
#include "base/strbuf.h"
#include "base/table.h"
#include "data/data.h"

#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { PICTURES = 12, AREA = 4 };

static void check_images(const struct images *images, int class_count)
{
    fuzz_require(images->count > 0 && shape_area(images->shape) > 0);
    for (size_t i = 0; i < images->count; i++)
        fuzz_require(images->label[i] < class_count);
}

static bool load(const struct fuzz_input *input, const char *path, enum task task)
{
    struct design design = {.task = task,
                            .data = {.path = path,
                                     .validation = -1,
                                     .validation_share = -1,
                                     .transpose = (int)(input->count % 2)}};
    struct dataset data;
    bool ok = data_load(&design, NULL, &data, input->diag);
    if (ok) {
        check_images(&data.train, data.class_count);
        check_images(&data.validation, data.class_count);
        check_images(&data.test, data.class_count);
    }
    dataset_free(&data);
    return ok;
}

/* The input's length picks the task, as it does the transposition. */
static enum task task_for(const struct fuzz_input *input)
{
    return input->count % 5 ? TASK_CLASSIFY : TASK_IMAGE;
}

/* An input of two files is a byte for the length of the first, and then both. */
static bool load_pair(const struct fuzz_input *input, const char *labels, const char *pictures)
{
    struct fuzz_input part = *input;
    size_t start = MIN(input->count, 1);
    part.bytes += start;
    part.count = start ? MIN(input->bytes[0], input->count - 1) : 0;
    fuzz_save(&part, labels);
    part.bytes += part.count;
    part.count = input->count - start - part.count;
    fuzz_save(&part, pictures);
    return load(input, input->directory, task_for(input));
}

/* Frees both files. */
static bool seed_pair(struct folder *corpus, const char *name, struct strbuf labels,
                      struct strbuf pictures)
{
    struct strbuf both = {0};
    strbuf_append(&both, (uint8_t[]){(uint8_t)labels.length}, 1);
    strbuf_append(&both, labels.data, labels.length);
    strbuf_append(&both, pictures.data, pictures.length);
    bool ok = folder_write(corpus, name, both.data, both.length);
    strbuf_free(&both);
    strbuf_free(&labels);
    strbuf_free(&pictures);
    return ok;
}

/* Adds `count` big-endian items that count up to `period` again and again. */
static void add_items(struct strbuf *file, int count, int size, int period)
{
    for (int i = 0; i < count * size; i++)
        strbuf_append(file, (uint8_t[]){i % size == size - 1 ? i / size % period : 0}, 1);
}

static struct strbuf idx_file(uint8_t type, int size, bool pictures)
{
    uint8_t header[] = {0, 0, type, pictures ? 3 : 1, 0, 0, 0, PICTURES, 0, 0, 0, 2, 0, 0, 0, 2};
    struct strbuf file = {0};
    strbuf_append(&file, header, pictures ? 16 : 8);
    add_items(&file, pictures ? PICTURES * AREA : PICTURES, size, pictures ? 47 : 3);
    return file;
}

static struct strbuf gzipped(struct strbuf file)
{
    uint8_t packed[1024];
    z_stream stream = {.next_in = (uint8_t *)file.data,
                       .avail_in = (uInt)file.length,
                       .next_out = packed,
                       .avail_out = sizeof packed};
    fuzz_require(deflateInit2(&stream, 6, Z_DEFLATED, 16 + MAX_WBITS, 8, 0) == Z_OK);
    fuzz_require(deflate(&stream, Z_FINISH) == Z_STREAM_END && deflateEnd(&stream) == Z_OK);
    file.length = 0;
    strbuf_append(&file, packed, stream.total_out);
    return file;
}

static bool idx_seed(struct folder *corpus, struct diag *diag)
{
    (void)diag;
    return seed_pair(corpus, "bytes", idx_file(8, 1, false), idx_file(8, 1, true)) &&
           seed_pair(corpus, "wide", idx_file(12, 4, false), idx_file(13, 4, true)) &&
           seed_pair(corpus, "gzipped", idx_file(8, 1, false), gzipped(idx_file(8, 1, true)));
}

static bool idx_parse(const struct fuzz_input *input)
{
    return load_pair(input, "train-labels-idx1-ubyte", "train-images-idx3-ubyte");
}

const struct fuzz_target idx_target = {"idx", idx_seed, idx_parse};

static struct strbuf npy_file(const char *type, int size, const char *shape, int count, int period)
{
    struct strbuf file = {0};
    strbuf_append(&file, "\x93NUMPY\1\0\x46\0", 10);
    strbuf_printf(&file, "{'descr': '%s', 'fortran_order': %s, 'shape': (%-14s)}\n", type,
                  size == 2 ? "True " : "False", shape);
    file.data[8] = (char)(file.length - 10);
    add_items(&file, count, size, period);
    return file;
}

/* Stores `array`, and frees it. Its local header is blank, which the reader allows. */
static void add_member(struct archive_writer *writer, const char *name, struct strbuf array)
{
    archive_add_bytes(writer, name, array.data, array.length);
    strbuf_free(&array);
}

static bool seed_npz(struct folder *corpus)
{
    struct archive_writer *writer = archive_create(corpus, "archive");
    if (!writer)
        return false;
    add_member(writer, "x_train.npy", npy_file("|u1", 1, "12, 2, 2", 48, 47));
    add_member(writer, "y_train.npy", npy_file("|u1", 1, "12,", 12, 3));
    add_member(writer, "class_names.npy", npy_file(">U1", 4, "99,", 99, 99));
    return archive_commit(writer);
}

static bool npy_seed(struct folder *corpus, struct diag *diag)
{
    (void)diag;
    return seed_npz(corpus) && npy_write_complex(corpus, "mask", 2, 3, (float complex[6]){1, I}) &&
           seed_pair(corpus, "colour", npy_file(">i4", 4, "12, 1", 12, 3),
                     npy_file(">u2", 2, "12, 2, 1, 3", 72, 47)) &&
           seed_pair(corpus, "flat", npy_file("|b1", 1, "12,", 12, 2),
                     npy_file(">f2", 2, "12, 4", 48, 2));
}

/* An input is an archive, a mask, or labels and pictures. */
static bool npy_parse_any(const struct fuzz_input *input)
{
    bool archive = input->count && input->bytes[0] == 'P';
    if (!archive && !(input->count && input->bytes[0] == 0x93))
        return load_pair(input, "y.npy", "x.npy");
    struct fuzz_path path = fuzz_save(input, archive ? "data.npz" : "mask.npy");
    bool ok = archive ? load(input, path.text, task_for(input))
                      : npy_read_complex(path.text, 2, 3, (float complex[6]){0}, input->diag);
    fuzz_require(unlink(path.text) == 0);
    return ok;
}

const struct fuzz_target npy_target = {"npy", npy_seed, npy_parse_any};

static bool csv_seed(struct folder *corpus, struct diag *diag)
{
    static const char *const seeds[][2] = {
        {"header", "id,label,1x1,1x2,2x1,2x2,split\r\n1,a,0,1,2,255,train\r\n2,a,0,1,2,3,train\r\n"
                   "3,\"b, c\",0,1,2,3,train\r\n4,a,0,1,2,3,test\r\ntotal\r\n"},
        {"bare",
         "sep=;\n# pictures\n0;0,5;1;0,25;1\n0;1e-1;1;0;2\n0;0;0;0;1\n0;1;1;1;2\n0;1;0;1;1\n"},
        {"table", "Contrast curve, 2024\ngrey\tdepth (nm)\n0\t0\n128\t-410.5\n255\t-1.2e3\n"}};
    (void)diag;
    bool ok = true;
    for (size_t i = 0; i < COUNT_OF(seeds); i++)
        ok &= folder_write(corpus, seeds[i][0], seeds[i][1], strlen(seeds[i][1]));
    return ok;
}

static bool parse_table(const struct fuzz_input *input, const char *path)
{
    struct table table;
    bool ok = table_read(path, 2, &table, input->diag);
    for (size_t i = 0; ok && i < table.rows * table.columns; i++)
        fuzz_require(isfinite(table.value[i]) || table.gap[i % table.columns].line);
    table_free(&table);
    return ok;
}

/* An input is a data set, or else a calibration table. */
static bool csv_parse(const struct fuzz_input *input)
{
    struct fuzz_path path = fuzz_save(input, "data.csv");
    struct diag diag = {0};
    struct fuzz_input first = *input;
    first.diag = &diag;
    bool ok = load(&first, path.text, task_for(input));
    fuzz_require(diag.status == (ok ? D2NNC_OK : D2NNC_BAD_INPUT));
    diag_free(&diag);
    return ok || parse_table(input, path.text);
}

const struct fuzz_target csv_target = {"csv", csv_seed, csv_parse};
