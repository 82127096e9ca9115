/* What archive_read.c and archive_write.c share. */
#ifndef BASE_ARCHIVE_PARTS_H
#define BASE_ARCHIVE_PARTS_H

#include <errno.h>
#include <zip.h>
#include <zlib.h>

/* The errno behind an error of libzip's; 0 if the system is not the cause. */
static inline int archive_errno(const zip_error_t *error)
{
    int code = zip_error_code_zip(error), detail = zip_error_code_system(error);
    if (code == ZIP_ER_MEMORY || (code == ZIP_ER_ZLIB && detail == Z_MEM_ERROR))
        return ENOMEM;
    return zip_error_system_type(error) == ZIP_ET_SYS ? detail : 0;
}

#endif
