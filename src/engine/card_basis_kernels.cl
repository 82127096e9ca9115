/* The weights of images on a basis. */

/* A group for each image of a block, which has its weights along the axes. The probes share the
 * power that those miss, with random signs. `usual` is the mean power of all the probes. */
KERNEL weigh_probes(int floats, int probes, int fields, int first, u64 key, float usual,
                    GLOBAL const float *cells, GLOBAL const float *kept, GLOBAL float *weights,
                    GLOBAL float *whitened)
{
    LOCAL_ARRAY float room[GROUP];
    cells += GROUP_INDEX * floats;
    weights += GROUP_INDEX * fields;
    float rest = 0;
    for (int i = MEMBER; i < floats; i += GROUP)
        rest += cells[i] * cells[i];
    for (int i = probes + MEMBER; i < fields; i += GROUP)
        rest -= weights[i] * weights[i];
    rest = group_sum(rest, room);
    float size = usual > 0 ? sqrt(fmax(rest, 0.0F) / usual) : 0;
    u64 signs = random_bits(random_branch(key, first + GROUP_INDEX), 0);
    for (int i = MEMBER; i < fields; i += GROUP) {
        if (i < probes)
            weights[i] = signs >> i & 1 ? size : -size;
        whitened[GROUP_INDEX * fields + i] = kept[i] * weights[i];
    }
}
