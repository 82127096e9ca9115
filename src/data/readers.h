/* The readers, one for each way of storing a data set. Each fills `raw` from raw->path. */
#ifndef DATA_READERS_H
#define DATA_READERS_H

#include "data/raw.h"

/* Finds and reads the data set that the design names. */
bool named_read(struct raw *raw, const char *data_dir);

bool idx_is_name(const char *name);
/* Reads the IDX files in the folder, or those of them whose names contain `word` (or NULL). */
bool idx_read(struct raw *raw, const char *word);

#endif
