/* Status codes, diagnostics and progress: what libd2nnc tells its caller. */
#ifndef D2NNC_TYPES_H
#define D2NNC_TYPES_H

#include <stdbool.h>

/* Values 0 to 4 are also the exit status of the d2nnc program. */
typedef enum {
    D2NNC_OK = 0,
    D2NNC_BAD_INPUT = 1,
    D2NNC_BAD_USAGE = 2,
    D2NNC_SYSTEM_FAILURE = 3,
    D2NNC_BELOW_ACCEPT = 4,
    D2NNC_INTERRUPTED = 5
} d2nnc_status;

typedef enum { D2NNC_NOTE, D2NNC_WARNING, D2NNC_ERROR } d2nnc_severity;

/* The strings are borrowed for the length of the callback. */
typedef struct {
    d2nnc_severity severity;
    const char *file; /* or NULL */
    int line;         /* or 0 */
    const char *message;
    const char *quote; /* the text of that line, or NULL */
    const char *hint;  /* or NULL */
} d2nnc_diagnostic;

typedef struct {
    const char *task; /* "train", "verify", ... */
    const char *unit; /* what done and total count */
    double done, total;
    const char *detail; /* or NULL */
} d2nnc_progress;

/* Any callback may be NULL. All are called on the thread that called the library. */
typedef struct {
    void (*diagnostic)(void *user, const d2nnc_diagnostic *diagnostic);
    void (*progress)(void *user, const d2nnc_progress *progress);
    bool (*interrupted)(void *user); /* polled; true saves a checkpoint and stops */
    void *user;
} d2nnc_callbacks;

#endif
