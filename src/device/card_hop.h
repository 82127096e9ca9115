/* Hops on a card, and the stream of fields that goes through them. */
#ifndef DEVICE_CARD_HOP_H
#define DEVICE_CARD_HOP_H

#include "gpu/gpu.h"
#include "optics/hop.h"

/* These two are the kernels' own. */
struct card_axis {
    int size;
    int passes, radices;
};
struct card_spectrum {
    struct card_axis along;
    int tile, tiles, height;
};

struct card_line {
    struct card_axis axis;
    int *frequency; /* [place], on the host */
    struct gpu_buffer *twiddle, *cycles;
    struct card_line *next;
};

/* The plans of all sizes so far. Start it as {.buffers.gpu = gpu}. */
struct card_lines {
    struct arena arena;
    struct gpu_arena buffers;
    struct card_line *first;
};
void card_lines_free(struct card_lines *lines);

struct card_hop {
    struct shape in, out;
    const struct card_line *across, *down;
    struct card_spectrum spectrum;
    struct gpu_buffer *gain;
};

/* Whether a card's local memory holds the lines of transforms of at least `least`. */
bool card_hop_fits(const struct gpu *gpu, struct shape least);
/* The pairs that one sample's spectrum may then take, with so many rows of light. */
size_t card_hop_spectrum(struct shape least, int rows);
/* Copies a hop to the card. False when memory runs out. */
bool card_hop_send(struct card_hop *own, const struct hop *hop, struct card_lines *lines,
                   struct gpu_arena *buffers);

/* u <- screen u + bias, or its adjoint. Any may be NULL. `kept` and `kept_bias` have a field for
 * each sample; after the way back they hold each sample's part of the two gradients. */
struct card_product {
    const struct gpu_buffer *screen, *bias;
    struct gpu_buffer *kept, *kept_bias;
};

/* A batch of fields on its way. Work is put off until it is known what follows, so that a hop's
 * last kernel, a product and the next hop's first are one launch. */
struct card_stream {
    struct gpu *gpu;
    struct gpu_buffer *spectra[2];
    int count; /* of fields: [sample][part] */
    bool back; /* it takes the adjoint of everything */
    struct gpu_buffer *field;
    struct shape shape;
    /* What is put off: */
    const struct card_hop *hop; /* whose spectrum is in spectra[0] */
    bool multiplies;
    struct card_product product;
};

/* `shifts`, unless NULL, has a pair for each sample from `first_shift` on: as hop_apply's. */
void card_stream_hop(struct card_stream *stream, const struct card_hop *hop,
                     const struct gpu_buffer *shifts, int first_shift);
void card_stream_multiply(struct card_stream *stream, struct card_product product);
/* Finishes what was put off, and gives the stream's field. */
struct gpu_buffer *card_stream_settle(struct card_stream *stream);
/* Finishes it by adding to the field, which has not been touched since the first hop. */
void card_stream_add(struct card_stream *stream);
/* One hop, or its adjoint, between two fields of a settled stream's shape; they may be the same. */
void card_stream_filter(const struct card_stream *stream, const struct card_hop *hop, bool adjoint,
                        struct gpu_buffer *from, struct gpu_buffer *to, bool adding);

/* Tallies so many pairs moved for each sample, and for all of them together. */
void card_stream_count(const struct card_stream *stream, double own, double shared);

#endif
