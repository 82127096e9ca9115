/* Masks from a .npy, .npz or .mat file. Real values are radians of delay, and complex ones are
 * transmission. */
#ifndef PIPELINE_MASK_FILE_H
#define PIPELINE_MASK_FILE_H

#include "export/emitter.h"

bool mask_file_is_name(const char *path);

/* Makes a model of the phases and amplitudes alone, with the layers and pixels of `wanted`, and
 * with its stacks or one. For the file of a single layer, ask for one. Free it even on failure. */
bool mask_file_read(const char *path, struct model_shape wanted, struct model *masks,
                    struct diag *diag);
/* Whether a layer of the stack's design, made by its process, can be that mask of its model. */
bool mask_file_suits(const char *path, const struct stack *stack, int layer, struct diag *diag);

#endif
