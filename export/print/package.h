/* The ZIP archive round a 3MF model. Parts are streamed both ways. */
#ifndef EXPORT_PRINT_PACKAGE_H
#define EXPORT_PRINT_PACKAGE_H

#include "base/folder.h"

#define PACKAGE_HINT "compile the design again, or export the plate alone, as STL"

enum { PACKAGE_MAX_PARTS = 4 };

struct package;

/* NULL after an error. The same parts always give the same bytes. */
struct package *package_open(struct folder *folder, const char *name, struct diag *diag);
/* Starts the next part. `name` is borrowed. */
void package_part(struct package *package, const char *name);
/* Adds under 1024 bytes to the part. A failure sticks until package_commit. */
void package_printf(struct package *package, const char *format, ...) DIAG_FORMAT(2);
/* Frees the package in any case. */
bool package_commit(struct package *package);

/* Takes the next bytes of a part. False, after reporting an error, to stop. */
typedef bool package_consumer(void *context, const char *bytes, size_t count);
/* Unpacks the one part whose name ends in ".model", and checks its CRC. */
bool package_read_model(const char *path, package_consumer *consume, void *context,
                        struct diag *diag);

/* Signatures, fixed sizes and methods of the ZIP format. */
enum {
    ZIP_LOCAL = 0x04034B50,
    ZIP_DESCRIPTOR = 0x08074B50,
    ZIP_ENTRY = 0x02014B50,
    ZIP_END = 0x06054B50,
    ZIP_END_64 = 0x06064B50,
    ZIP_LOCAL_BYTES = 30,
    ZIP_ENTRY_BYTES = 46,
    ZIP_END_BYTES = 22,
    ZIP_END_64_BYTES = 56,
    ZIP_LOCATOR_BYTES = 20,
    ZIP_STORED = 0,
    ZIP_DEFLATED = 8
};

#endif
