/* Finding, reading and splitting data sets. */
#ifndef DATA_DATA_H
#define DATA_DATA_H

#include "ir/dataset.h"
#include "ir/design.h"

/* Loads what design->data names. `data_dir` is --data-dir, or NULL. On success none of the three
 * sets is empty. Free the data set even on failure. */
bool data_load(const struct design *design, const char *data_dir, struct dataset *data,
               struct diag *diag);

/* Reads one picture, treated as the data were (their size, their white, `invert`). Its arrays go in
 * `arena`. */
bool data_read_picture(const struct design *design, const struct dataset *data, const char *path,
                       struct arena *arena, struct images *picture, struct diag *diag);

#endif
