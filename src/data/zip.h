/* The list of members of a ZIP archive, which is what a .npz is. */
#ifndef DATA_ZIP_H
#define DATA_ZIP_H

#include "base/mem.h"
#include "data/stream.h"

enum { ZIP_MAX_MEMBERS = 256 };

/* Fills up to ZIP_MAX_MEMBERS `members`, whose names are kept in `arena`. */
bool zip_list(const char *path, struct packed *members, size_t *count, struct arena *arena,
              struct diag *diag);

#endif
