/* The constants of the readout, the losses, the figures and Adam, for the processor's code and a
 * card's kernels alike. */
#ifndef ENGINE_TERMS_H
#define ENGINE_TERMS_H

/* Added to a power, so that no slope is endless. */
#define DARK_POWER 1e-36
/* The same, before a virtual layer. */
#define DARK_CELL 1e-24F
/* Readings that add up to less than this come from a black image, and teach nothing. */
#define DARK_IMAGE 1e-30

/* In the reward for light, what is under this share of the usual counts as dark. */
#define DIM_SHARE 0.1
/* Efficiency also rises when stray light leaves the output plane. That counts for a little less
 * than light on the detector, so that a dim output is never the answer. */
#define STRAY_SHARE 0.85

enum { SSIM_WINDOW = 7 };
#define SSIM_C1 (0.01 * 0.01)
#define SSIM_C2 (0.03 * 0.03)

/* Neurons whose gradient is under this share of their mask's typical one move more slowly. That is
 * taken from one neuron in so many. */
#define DAMPING 0.1
enum { DAMPING_STRIDE = 7 };
#define ADAM_EPSILON 1e-12F

/* At one step: the share of each moment that is kept, and what undoes its start from 0. */
struct adam {
    float keep_first, keep_second, first_bias, second_bias;
};

/* What a card makes of one image's readings, so that they need not be fetched. */
struct digest {
    float loss;
    float right;                   /* the light that is wanted */
    float total;                   /* that in the output plane, or 0 if it is not read */
    float leaving;                 /* that which leaves the object */
    float error, ssim;             /* of a picture; the first is the mean square */
    float squares, shared, wanted; /* sums on the way to a loss */
};

#endif
