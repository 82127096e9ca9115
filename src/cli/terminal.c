/* Diagnostics on standard error, in the manner of a C compiler, and the signals that stop a run. */
#include "cli/cli.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static volatile sig_atomic_t caught;
static bool be_quiet, coloured;

/* The first signal asks for a checkpoint, and a later Ctrl-C does not wait for it. One that follows
 * at once is the same one: timeout(1) sends it to the process and then to its group. */
static void catch_signal(int number)
{
    static volatile sig_atomic_t first_second;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (!caught) {
        first_second = (sig_atomic_t)now.tv_sec;
        caught = number;
    } else if (number == SIGINT && (sig_atomic_t)now.tv_sec - first_second > 1) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

static bool interrupted(void *user)
{
    (void)user;
    return caught;
}

static void print_diagnostic(void *user, const d2nnc_diagnostic *diagnostic)
{
    static const char *const names[] = {"note", "warning", "error"}, *const inks[] = {"36", "35",
                                                                                      "31"};
    (void)user;
    if (be_quiet && diagnostic->severity == D2NNC_NOTE)
        return;
    progress_hide();
    fputs(diagnostic->file ? diagnostic->file : "d2nnc", stderr);
    if (diagnostic->line > 0)
        fprintf(stderr, ":%d", diagnostic->line);
    if (coloured)
        fprintf(stderr, ": \033[1;%sm%s:\033[0m ", inks[diagnostic->severity],
                names[diagnostic->severity]);
    else
        fprintf(stderr, ": %s: ", names[diagnostic->severity]);
    fprintf(stderr, "%s\n", diagnostic->message);
    if (diagnostic->quote)
        fprintf(stderr, "%5d | %s\n", diagnostic->line, diagnostic->quote);
    if (diagnostic->hint)
        fprintf(stderr, "  hint: %s\n", diagnostic->hint);
}

static void print_progress(void *user, const d2nnc_progress *progress)
{
    (void)user;
    progress_show(progress);
}

bool terminal_is_interactive(void)
{
    const char *kind = getenv("TERM");
    return isatty(STDERR_FILENO) && !(kind && strcmp(kind, "dumb") == 0);
}

d2nnc_callbacks terminal_open(bool quiet)
{
    be_quiet = quiet;
    coloured = terminal_is_interactive() && !getenv("NO_COLOR");
    struct sigaction action = {.sa_handler = catch_signal, .sa_flags = SA_RESTART}, hangup;
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* nohup's stays */
        sigaction(SIGHUP, &action, NULL);
    signal(SIGXFSZ, SIG_IGN); /* a file over its limit is then a failed write like any other */
    return (d2nnc_callbacks){print_diagnostic, quiet ? NULL : print_progress, interrupted, NULL};
}

int terminal_close(void)
{
    progress_hide();
    return caught;
}
