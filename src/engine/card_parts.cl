/* For kernels in which each sample of a chunk has so many groups, its parts. */
struct part {
    int sample, row;
    int index;       /* in [row][part] */
    int first, step; /* of this item's share of the sample's work */
};

FUNCTION struct part part_of(struct chunk chunk, int parts)
{
    int sample = GROUP_INDEX / parts;
    struct part part = {sample, chunk.row + sample, chunk.row * parts + GROUP_INDEX,
                        (GROUP_INDEX - sample * parts) * GROUP + MEMBER, parts * GROUP};
    return part;
}
