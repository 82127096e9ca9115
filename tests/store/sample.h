/* A state with something in every field, and the comparison of two states. */
#ifndef TESTS_STORE_SAMPLE_H
#define TESTS_STORE_SAMPLE_H

#include "store/state.h"

/* Free it with state_free. */
void sample_state(struct state *state, int layers);
/* To the last bit. */
void assert_same_state(const struct state *a, const struct state *b);
/* Writes it to the scratch folder, and gives the path. */
const char *sample_write(struct state *state);
/* The same for the bytes of a file, quickly enough for thousands. */
const char *sample_copy(const void *bytes, size_t count);

#endif
