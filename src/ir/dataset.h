/* Labelled images, upright, with row 0 at the top. */
#ifndef IR_DATASET_H
#define IR_DATASET_H

#include "ir/design.h"

/* A view: it owns nothing. */
struct images {
    size_t count;
    struct shape shape, target_shape;
    const uint8_t *grey;   /* [image][row][column]; 255 is full scale */
    const uint16_t *label; /* [image]; all 0 for pictures with no class */
    const uint8_t *target; /* task="image": [image][row][column]; otherwise NULL */
};

struct dataset {
    struct arena arena; /* owns every pointer below */
    struct images train, validation, test;
    int class_count;
    const char **class_names; /* UTF-8 */
    const char *location;     /* the absolute path that it was read from */
    int white;                /* the stored value that became 255; 0 where a model does not say */
    uint64_t fingerprint;     /* of the training and validation sets, to tell when they change */
    uint64_t test_fingerprint;
};

void dataset_free(struct dataset *dataset);
/* At most `count` images, starting at `first`. */
struct images images_slice(const struct images *images, size_t first, size_t count);
/* The images on which choices are made: the validation set, or failing that the training set. */
const struct images *dataset_held_out(const struct dataset *dataset);

/* The accuracy of always naming the commonest class. */
double images_guessing(const struct images *images);
/* The least accuracy that is clearly better than that. */
double images_least_useful(const struct images *images);

#endif
