/* The fuzz targets for model.d2nn: the whole file in either format, and the JSON in format 2. */
#include "tests/fuzz/fuzz.h"

#include "base/paths.h"
#include "store/formats.h"

#include <string.h>
#include <zlib.h>

#define FORMAT1 SOURCEDIR "/tests/store/format1/hybrid/" STATE_FILE
#define FORMAT2 SOURCEDIR "/tests/store/format2/" STATE_FILE
#define TRAIN SOURCEDIR "/tests/store/format2/train/" STATE_FILE

enum { CRC_SIZE = 4, LARGEST_MEMBER = 1 << 13 };

static bool model_seed(struct folder *corpus, struct diag *diag)
{
    (void)diag;
    return folder_copy(corpus, "format1", FORMAT1) && folder_copy(corpus, "format2", FORMAT2) &&
           folder_copy(corpus, "train", TRAIN);
}

static bool read_model(const char *path, struct diag *diag)
{
    struct state state = {0};
    bool ok = state_read(path, &state, diag);
    fuzz_require(!ok || state_model_before(&state, PASS_EMIT)->values);
    state_free(&state);
    return ok;
}

/* The checksum of format 1 is put right, so that its sections are read. */
static bool model_parse(const struct fuzz_input *input)
{
    uint8_t *bytes = mem_alloc(input->count, 1);
    fuzz_require(bytes);
    memcpy(bytes, input->bytes, input->count);
    if (input->count >= FORMAT1_MAGIC_SIZE && !memcmp(bytes, FORMAT1_MAGIC, FORMAT1_MAGIC_SIZE)) {
        size_t end = input->count - CRC_SIZE;
        uLong crc = crc32_z(0, bytes, end);
        for (int i = 0; i < CRC_SIZE; i++)
            bytes[end + i] = crc >> 8 * i & 255;
    }
    struct fuzz_input mended = *input;
    mended.bytes = bytes;
    bool ok = read_model(fuzz_save(&mended, STATE_FILE).text, input->diag);
    mem_free(bytes);
    return ok;
}

const struct fuzz_target model_target = {"model", model_seed, model_parse};

static size_t read_member(struct archive *archive, size_t index, char bytes[LARGEST_MEMBER])
{
    fuzz_require(archive_start(archive, index));
    size_t count = archive_read(archive, bytes, LARGEST_MEMBER);
    fuzz_require(count < LARGEST_MEMBER && !archive->fault);
    return count;
}

static bool json_seed(struct folder *corpus, struct diag *diag)
{
    (void)diag;
    struct archive archive;
    struct archive_member member;
    char bytes[LARGEST_MEMBER];
    fuzz_require(archive_open(&archive, FORMAT2) &&
                 archive_find(&archive, format2.document, &member));
    size_t count = read_member(&archive, member.index, bytes);
    archive_close(&archive);
    return folder_write(corpus, format2.document, bytes, count);
}

/* The input takes the place of the fixture's document. */
static bool json_parse(const struct fuzz_input *input)
{
    struct folder *folder = folder_open(input->directory, input->diag);
    struct archive_writer *writer = folder ? archive_create(folder, STATE_FILE) : NULL;
    struct archive archive;
    struct archive_member member;
    char bytes[LARGEST_MEMBER];
    fuzz_require(writer && archive_open(&archive, FORMAT2));
    for (size_t i = 0; i < archive.count && archive_member(&archive, i, &member); i++) {
        if (strcmp(member.name, format2.document) == 0)
            archive_add_bytes(writer, member.name, input->bytes, input->count);
        else
            archive_add_bytes(writer, member.name, bytes, read_member(&archive, i, bytes));
    }
    archive_close(&archive);
    fuzz_require(archive_commit(writer));
    folder_close(folder);
    char *path = path_join(input->directory, STATE_FILE);
    fuzz_require(path);
    bool ok = read_model(path, input->diag);
    mem_free(path);
    return ok;
}

const struct fuzz_target json_target = {"json", json_seed, json_parse};
