/* The checkpoint of an unfinished pass. Only the d2nnc that wrote one need read it. */
#include "store/formats.h"

#include "base/paths.h"

struct keyed_checkpoint {
    uint64_t key;
    struct checkpoint checkpoint;
};

static void code_checkpoint(struct node *root, void *object)
{
    struct codec *codec = root->codec;
    struct keyed_checkpoint *keyed = object;
    struct checkpoint *checkpoint = &keyed->checkpoint;
    codec_hash(root, "key", &keyed->key);
    codec_hash(root, "stage", &checkpoint->stage);
    codec_hash(root, "step", &checkpoint->step);
    format2_pass_result(root, "so_far", &checkpoint->so_far);
    codec_size(root, "values", &checkpoint->count);
    if (codec->reading && codec_expect(codec, checkpoint->count, sizeof(float)) &&
        !(checkpoint->state = MEM_NEW(float, checkpoint->count)))
        codec_no_memory(codec);
    codec_array(codec, "state", (struct npy){'f', 4, .dimensions = 1, .shape = {checkpoint->count}},
                checkpoint->state);
}

static const struct container checkpoint_container = {"checkpoint.json", 1, code_checkpoint};

bool checkpoint_write(struct folder *folder, const char *name, uint64_t key,
                      const struct checkpoint *checkpoint)
{
    struct keyed_checkpoint keyed = {key, *checkpoint};
    return container_write(&checkpoint_container, &keyed, folder, name);
}

bool checkpoint_read(struct folder *folder, const char *name, uint64_t key,
                     struct checkpoint *checkpoint, bool *found, struct diag *diag)
{
    char *path = path_join(folder_path(folder), name);
    if (!path)
        return diag_no_memory(diag);
    struct keyed_checkpoint keyed = {0};
    const char *why = NULL;
    bool there = path_is_file(path);
    struct arena texts = {0};
    enum reading reading =
        there ? container_read(&checkpoint_container, path, &keyed, &texts, &why, diag)
              : READ_WHOLE;
    arena_free(&texts);
    if (reading == READ_DAMAGED)
        diag_note(diag, "%s is not a whole checkpoint (%s), so it is not used", path, why);
    *found = there && reading == READ_WHOLE && keyed.key == key;
    if (*found)
        *checkpoint = keyed.checkpoint;
    else
        mem_free(keyed.checkpoint.state);
    mem_free(path);
    return reading != READ_FAILED;
}
