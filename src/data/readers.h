/* The readers, one for each way of storing a data set. Each fills `raw` from raw->path. */
#ifndef DATA_READERS_H
#define DATA_READERS_H

#include "data/raw.h"

/* Finds and reads the data set that the design names. */
bool named_read(struct raw *raw, const char *data_dir);

enum storage { STORAGE_IDX, STORAGE_NUMPY, STORAGE_CSV, STORAGE_PICTURES };

/* What a path holds. For NumPy, which stands for MATLAB too, and for CSV, `files` are their paths.
 */
struct source {
    enum storage storage;
    struct listing files;
};

/* `place` is where the design gives raw->path. */
bool source_find(struct raw *raw, struct place place, struct source *source);
bool source_read(struct raw *raw, const struct source *source);

bool idx_is_name(const char *name);
/* Whether `directory` is a folder with IDX files. An error, or NULL, sets `*failed`. */
bool idx_in_folder(struct raw *raw, const char *directory, bool *failed);
/* Reads the IDX files in the folder, or those of them whose names contain `word` (or NULL). */
bool idx_read(struct raw *raw, const char *word);
bool numpy_read(struct raw *raw, struct listing files);
bool csv_read(struct raw *raw, struct listing files);
/* Reads a folder of pictures, or just one file of them. */
bool classes_read(struct raw *raw);

/* Gives each picture of `raw`, which is upright by now, its target in raw->targets. Leaves them
 * with none when each is its own target as it stands. */
bool targets_read(struct raw *raw);

#endif
