/* Weighing images, and summing the fields by those weights, on a card. */
#include "engine/card_basis.h"

#include "base/numeric.h"
#include "engine/card_launch.h"

extern const char card_basis_kernels[];

#define BLOCK_BYTES 2.5e8
/* With fewer images at once, a step would be all launches. */
enum { LEAST_BLOCK = 16 };

static int cell_floats(const struct system *system)
{
    return 2 * (int)shape_area(system->plan.image);
}

static int value_floats(const struct system *system)
{
    return system->channel_count * (int)system_values(system);
}

int card_basis_block(const struct card *card, const struct fit *fit)
{
    const struct system *system = &card->simulator.system;
    const struct gpu_info *info = gpu_info_of(card->gpu);
    double spare = fmin(gpu_room(card->gpu) / 2,
                        info->shares_memory ? card->simulator.device->memory : INFINITY);
    double floats = (double)cell_floats(system) + value_floats(system);
    double left = spare - sizeof(float) * 2 * floats * fit->batch;
    double each = sizeof(float) * (floats + 2.0 * fit->batch +
                                   (system->channel_count + 2.0) * system->detection.readings);
    double block =
        fmin(fmin(left, fmin(BLOCK_BYTES, info->largest_buffer)) / each, fit->basis.images);
    return block >= MIN(fit->basis.images, LEAST_BLOCK) ? (int)block : 0;
}

static void send_axes(struct card_basis *own, struct gpu_arena *buffers, struct arena *arena)
{
    const struct basis *basis = basis_step_basis(own->host);
    size_t cell_bytes = own->cell_floats * sizeof(float), bytes = basis->count * cell_bytes;
    float complex *cells = ARENA_NEW(arena, float complex, basis->count * basis->cells);
    float *kept = ARENA_NEW(arena, float, own->fields);
    if (arena->failed || buffers->failed)
        return;
    for (int field = 0; field < own->fields; field++)
        kept[field] = field < own->probes ? 1 : basis_step_kept(own->host, field - own->probes);
    own->kept = gpu_copy_of(buffers, kept, own->fields * sizeof *kept);
    for (size_t k = 0; k < (size_t)basis->count; k++)
        basis_cells(basis, basis->axes + k * basis_size(basis), 1, cells + k * basis->cells);
    gpu_write(buffers->gpu, own->field_cells, own->probes * cell_bytes, cells, bytes);
    for (size_t i = 0; i < basis->count * basis->cells; i++)
        cells[i] = -cells[i];
    own->opposites = gpu_copy_of(buffers, cells, bytes);
}

struct card_basis card_basis_new(struct gpu_arena *buffers, struct arena *arena, struct card *card,
                                 const struct fit *fit, const struct basis_step *host, int block)
{
    const struct system *system = &card->simulator.system;
    size_t fields = fit->batch, cells = cell_floats(system), values = value_floats(system);
    struct card_basis own = {card,
                             host,
                             gpu_multiplier_new(buffers),
                             fit->batch,
                             fit->basis.probes,
                             .cell_floats = (int)cells,
                             .value_floats = (int)values};
    own.field_cells = GPU_NEW(buffers, float, fields *cells);
    own.field_values = GPU_NEW(buffers, float, fields *values);
    own.by_field_values = GPU_NEW(buffers, float, fields *values);
    own.cells = GPU_NEW(buffers, float, block *cells);
    own.values = GPU_NEW(buffers, float, block *values);
    own.weights = GPU_NEW(buffers, float, MAX(block, own.probes) * fields);
    own.whitened = GPU_NEW(buffers, float, block *fields);
    send_axes(&own, buffers, arena);
    return own;
}

static struct gpu_matrix dense(const struct gpu_buffer *buffer)
{
    return (struct gpu_matrix){.buffer = buffer};
}

static struct gpu_matrix weights_of_axes(const struct card_basis *basis)
{
    return (struct gpu_matrix){basis->weights, basis->probes, basis->fields};
}

/* As basis_weigh. */
static void weigh(const struct card_basis *basis, const struct gpu_buffer *cells, int count)
{
    int axes = basis->fields - basis->probes, floats = basis->cell_floats;
    gpu_multiply(&basis->multiplier, count, axes, floats, dense(cells),
                 (struct gpu_matrix){basis->field_cells, .offset = basis->probes * floats},
                 weights_of_axes(basis), BLAS_TRANSPOSE_B);
    card_tally(basis->card->gpu, count, floats + axes, (double)axes * floats);
}

/* As basis_remove. */
static void make_probes(const struct card_basis *basis)
{
    int axes = basis->fields - basis->probes, floats = basis->cell_floats;
    weigh(basis, basis->field_cells, basis->probes);
    gpu_multiply(&basis->multiplier, basis->probes, floats, axes, weights_of_axes(basis),
                 dense(basis->opposites), dense(basis->field_cells), BLAS_ADD);
    card_tally(basis->card->gpu, basis->probes, 2.0 * floats + axes, (double)axes * floats);
}

/* Each row has so many floats. */
static void copy_rows(struct gpu *gpu, struct gpu_buffer *to, int to_row,
                      const struct gpu_buffer *from, int from_row, int rows, int floats)
{
    size_t bytes = floats * sizeof(float);
    gpu_copy(gpu, to, to_row * bytes, from, from_row * bytes, rows * bytes);
    card_tally(gpu, rows, 2.0 * floats, 0);
}

static void send_fields(const struct card_basis *basis, int first, int count)
{
    struct card *card = basis->card;
    copy_rows(card->gpu, card->cells, 0, basis->field_cells, first, count, basis->cell_floats);
    card_forward(card, count);
}

void card_basis_forward(const struct card_basis *basis)
{
    struct card *card = basis->card;
    make_probes(basis);
    for (int first = 0; first < basis->fields; first += card->chunk) {
        int count = MIN(card->chunk, basis->fields - first);
        send_fields(basis, first, count);
        copy_rows(card->gpu, basis->field_values, first, card->values, 0, count,
                  basis->value_floats);
    }
}

void card_basis_combine(const struct card_basis *basis, uint64_t step, int first, int count)
{
    struct gpu *gpu = basis->card->gpu;
    double usual = (double)basis_step_basis(basis->host)->rest * basis->probes;
    weigh(basis, basis->cells, count);
    GPU_RUN_GROUPS(gpu, card_basis_kernels, "weigh_probes", count, basis->cell_floats,
                   basis->probes, basis->fields, first, basis_step_signs(basis->host, step).key,
                   usual, basis->cells, basis->kept, basis->weights, basis->whitened);
    gpu_multiply(&basis->multiplier, count, basis->value_floats, basis->fields,
                 dense(basis->weights), dense(basis->field_values), dense(basis->values), 0);
    card_tally(gpu, count, basis->cell_floats + 3.0 * basis->fields + basis->value_floats,
               (double)basis->fields * basis->value_floats);
}

void card_basis_gather(const struct card_basis *basis, int first, int count)
{
    gpu_multiply(&basis->multiplier, basis->fields, basis->value_floats, count,
                 dense(basis->whitened), dense(basis->values), dense(basis->by_field_values),
                 BLAS_TRANSPOSE_A | (first ? BLAS_ADD : 0));
    card_tally(basis->card->gpu, count, basis->fields + basis->value_floats,
               (first ? 2.0 : 1.0) * basis->fields * basis->value_floats);
}

void card_basis_backward(const struct card_basis *basis)
{
    struct card *card = basis->card;
    for (int first = 0; first < basis->fields; first += card->chunk) {
        int count = MIN(card->chunk, basis->fields - first);
        if (basis->fields > card->chunk)
            send_fields(basis, first, count);
        copy_rows(card->gpu, card->values, 0, basis->by_field_values, first, count,
                  basis->value_floats);
        card_backward(card, count, false);
    }
}
