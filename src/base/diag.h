/* Diagnostics and progress. A function that can fail returns false (or NULL) after reporting the
 * cause here; the status of the whole command is kept here too. Not for worker threads. */
#ifndef BASE_DIAG_H
#define BASE_DIAG_H

#include <d2nnc/types.h>

#include <stddef.h>

struct place {
    const char *file; /* borrowed; NULL for nowhere */
    int line;         /* 0 for the whole file */
};
#define NOWHERE ((struct place){NULL, 0})
#define IN_FILE(path) ((struct place){(path), 0})

/* A zeroed diag is valid, and silent. */
struct diag {
    d2nnc_callbacks callbacks;
    d2nnc_status status; /* of the first failure */
    int errors;
    char **warnings; /* each distinct warning with its hint, kept for the report */
    size_t warning_count;
};

#define DIAG_FORMAT(at) __attribute__((format(printf, (at), (at) + 1)))

/* Reports an error, quoting the line at `place`. `hint` may be NULL. */
void diag_fail(struct diag *diag, d2nnc_status status, struct place place, const char *hint,
               const char *format, ...) DIAG_FORMAT(5);
/* Reports errno: "PATH: cannot ACTION: cause". */
void diag_fail_errno(struct diag *diag, d2nnc_status status, const char *path, const char *action);

static inline bool diag_failed(void)
{
    return false;
}

/* These report and are false, for `return diag_error(...)`. */
#define diag_error(diag, ...) (diag_fail((diag), D2NNC_BAD_INPUT, __VA_ARGS__), diag_failed())
#define diag_system(diag, path, action)                                                            \
    (diag_fail_errno((diag), D2NNC_SYSTEM_FAILURE, (path), (action)), diag_failed())
#define diag_no_memory(diag)                                                                       \
    (diag_fail((diag), D2NNC_SYSTEM_FAILURE, NOWHERE, NULL, "out of memory"), diag_failed())

/* A warning that was given before is dropped. */
void diag_warning(struct diag *diag, struct place place, const char *hint, const char *format, ...)
    DIAG_FORMAT(4);
void diag_note(struct diag *diag, const char *format, ...) DIAG_FORMAT(2);

void diag_progress(struct diag *diag, d2nnc_progress progress);
/* Asks the caller whether to stop; if so the status becomes D2NNC_INTERRUPTED. */
bool diag_interrupted(struct diag *diag);
/* Seconds on a steady clock. */
double diag_clock(void);

void diag_free(struct diag *diag);

#endif
