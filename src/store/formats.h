/* The formats of model.d2nn, and what they share with checkpoints. A reader fills in an empty
 * state, reports only READ_FAILED, and leaves it to state.c to check that the parts agree. */
#ifndef STORE_FORMATS_H
#define STORE_FORMATS_H

#include "store/codec.h"
#include "store/state.h"

enum { MAX_PICTURE_SIDE = 1 << 16 };

enum { FORMAT1_MAGIC_SIZE = 8 };
#define FORMAT1_MAGIC "\211D2NN\r\n\032"
/* Reads a file of `size` bytes that starts with the magic. */
enum reading format1_read(const char *path, size_t size, struct state *state, const char **why,
                          struct diag *diag);

extern const struct container format2;
/* The figures of a pass. Its curve is the array FOLDER/curve. */
void format2_pass_result(struct node *node, const char *folder, struct pass_result *result);

/* ERROR_COUNT if there is none of that name. */
enum error_kind stored_error_kind(const char *name);

#endif
