/* A small SLM design that tests change, write and read back. */
#ifndef TESTS_EXPORT_SLM_RIG_H
#define TESTS_EXPORT_SLM_RIG_H

#include "base/image.h"
#include "export/backend.h"
#include "tests/support/support.h"

/* Two layers of 6 x 5 neurons, 2 x 2 pixels each, on an 8-bit panel of 37 x 22 at 532 nm. */
struct rig {
    struct design design;
    struct slm_place places[2];
    struct medium medium;
    struct model model;
    struct stack stack;
    json_t *manifest; /* the list of layers */
};

/* Each test has one rig, which lasts until the next call or the test's end. */
struct rig *rig_new(void);
void rig_free(void);
/* Puts both layers in the first frame, at (1, 2) and (20, 9), with optics of their own between. */
void rig_share_frame(struct rig *rig);
/* Marks an attribute as written by the user. */
void rig_give(struct rig *rig, const char *key);
/* A table of every `step`th code, with `header` on top. `amplitude` may be NULL. */
void rig_table(struct rig *rig, const char *header, int step, double (*phase)(int code),
               double (*amplitude)(int code));

bool rig_describe(struct rig *rig);
/* Describes the design, draws random levels, and writes it to the scratch folder "out". */
void rig_write(struct rig *rig);
bool rig_write_files(struct rig *rig);
bool rig_read(struct rig *rig, int layer, int samples, struct surface *surface);
/* The level of a neuron. */
int rig_level(const struct rig *rig, int layer, int column, int row);

void add_lut_tests(TCase *tests);
void add_map_tests(TCase *tests);
void add_beam_tests(TCase *tests);
void add_frame_tests(TCase *tests);

#endif
