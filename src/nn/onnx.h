/* A trained head as an ONNX model, so that it runs without d2nnc. */
#ifndef NN_ONNX_H
#define NN_ONNX_H

#include "base/strbuf.h"
#include "ir/design.h"

/* Adds the bytes of the file to `file`; false when memory runs out. `values` is the model's head.
 * The input "readings" is [batch][design_readings], raw, as head_predict takes them. The output
 * "scores" is [batch][class]. */
bool head_write_onnx(const struct design *design, const float *values, struct strbuf *file);

#endif
