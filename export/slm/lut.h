/* A measured table of grey, phase and optionally amplitude. */
#ifndef EXPORT_SLM_LUT_H
#define EXPORT_SLM_LUT_H

#include "export/slm/codes.h"
#include "ir/design.h"

/* Reads the design's table into the response's first, last, sign, delay and amplitude. */
bool lut_read(const struct design *design, struct response *response, struct diag *diag);

#endif
