/* What the parts of the lithography emitter share. Etching removes delay: the highest level is
 * etched least, so a neuron's etch index is levels - 1 - level. */
#ifndef EXPORT_LITHO_LITHO_H
#define EXPORT_LITHO_LITHO_H

#include "export/emitter.h"

/* The last two layers of a GDS are the chrome aperture and the dicing lanes. */
enum { MAX_BINARY_LEVELS = 256, MAX_GDS_GREYS = 253 };

/* A chip is either relief or a chrome picture: one of `level` and `grey` is NULL. */
struct chip {
    const char *stem; /* of its file names */
    char kind;        /* the letter before its number, on its label */
    int number;
    struct shape shape;
    struct vec2 pitch;
    struct shape margin;   /* cells' widths of an open surround, on each side */
    bool stacked;          /* it is a layer, and is cut as large as the largest */
    const uint16_t *level; /* [row][column] */
    const uint8_t *grey;   /* [row][column]: 0 is chrome, and anything else clear */
};

/* A mask is one etch of a binary process, or one grey. Masks count from 0, the shallowest, and
 * mask m is drawn on GDS layer m + 1. */
int litho_masks(const struct medium *medium);
double litho_mask_depth(const struct stack *stack, int mask);
int litho_mask_grey(const struct medium *medium, int mask);
bool litho_mask_etches(const struct medium *medium, int mask, int level);
/* How far a level lies below the wafer's face. */
double litho_level_depth(const struct stack *stack, int level);
int litho_aperture_layer(const struct medium *medium);
int litho_dicing_layer(const struct medium *medium);

/* "layer_01" or "channel_2/layer_01", counting layers from 0. */
struct file_name litho_layer_stem(const struct stack *stack, int layer);
/* All the greys share one bitmap. */
struct file_name litho_gds_name(const char *stem);
struct file_name litho_png_name(const struct medium *medium, const char *stem, int mask);
int litho_bitmaps(const struct medium *medium);

/* The members of litho_emitter. */
bool litho_describe(const struct design *design, int stack, struct medium *medium,
                    struct diag *diag);
bool litho_check(const struct stack *stack, struct diag *diag);
bool litho_read(const struct stack *stack, const char *directory, int layer, int samples,
                struct surface *surface, struct diag *diag);
void litho_sheet(const struct stack *stack, struct strbuf *text);
bool litho_kit(const struct stack *stack, const struct kit_objects *objects, struct folder *folder,
               struct diag *diag);

#endif
