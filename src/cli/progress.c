/* Progress on standard error: a bar that is redrawn on a terminal, and plain lines elsewhere. */
#include "cli/cli.h"

#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

enum { BAR_LENGTH = 20, LINE_SIZE = 256 };
static const double REDRAW_SECONDS = 0.1, LINE_SECONDS = 10;

/* The stretch of work that is being shown. */
static struct {
    char task[32];
    double total, done;
    double started, first_done; /* the rate counts from here, since a pass may have resumed */
    double shown;
    bool on_screen;
} current;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* True if the progress is of a new task. */
static bool follow(const d2nnc_progress *progress, double time)
{
    bool new_task = strncmp(current.task, progress->task, sizeof current.task - 1) != 0;
    if (new_task || progress->total != current.total || progress->done < current.done) {
        snprintf(current.task, sizeof current.task, "%s", progress->task);
        current.total = progress->total;
        current.started = time;
        current.first_done = progress->done;
    }
    current.done = progress->done;
    return new_task;
}

static void describe_pace(const d2nnc_progress *progress, double time, char *text, size_t size)
{
    double elapsed = time - current.started, gained = progress->done - current.first_done;
    text[0] = '\0';
    if (elapsed < 0.5 || gained <= 0)
        return;
    double rate = gained / elapsed;
    long left = (long)((progress->total - progress->done) / rate + 0.5);
    int length = snprintf(text, size, "  %.*f %.20s/s", rate < 10 ? 2 : 0, rate, progress->unit);
    if (left >= 3600)
        snprintf(text + length, size - (size_t)length, "  %ld:%02ld:%02ld left", left / 3600,
                 left / 60 % 60, left % 60);
    else if (left >= 0)
        snprintf(text + length, size - (size_t)length, "  %ld:%02ld left", left / 60, left % 60);
}

static int terminal_columns(void)
{
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

static void draw_bar(const char *task, double share, const char *rest)
{
    char bar[BAR_LENGTH + 1] = "", line[2 * LINE_SIZE];
    for (int i = 0; i < BAR_LENGTH; i++)
        bar[i] = i + 0.5 < share * BAR_LENGTH ? '#' : '.';
    snprintf(line, sizeof line, "%-9s [%s] %s", task, bar, rest);
    fprintf(stderr, "\r%.*s\033[K", terminal_columns() - 1, line);
    current.on_screen = true;
}

void progress_show(const d2nnc_progress *progress)
{
    double time = now();
    bool interactive = terminal_is_interactive(), new_task = follow(progress, time);
    if (!new_task && time - current.shown < (interactive ? REDRAW_SECONDS : LINE_SECONDS))
        return;
    current.shown = time;
    char pace[LINE_SIZE / 2], rest[LINE_SIZE];
    double share = progress->done < progress->total ? progress->done / progress->total : 1;
    describe_pace(progress, time, pace, sizeof pace);
    snprintf(rest, sizeof rest, "%3d%%%s%s%s", (int)(100 * share), pace,
             progress->detail ? "  " : "", progress->detail ? progress->detail : "");
    if (interactive)
        draw_bar(progress->task, share, rest);
    else if (new_task)
        fprintf(stderr, "%-9s %3d%%  %s in all: %.0f\n", progress->task, (int)(100 * share),
                progress->unit, progress->total);
    else
        fprintf(stderr, "%-9s %s\n", progress->task, rest);
}

void progress_hide(void)
{
    if (current.on_screen)
        fputs("\r\033[K", stderr);
    current.on_screen = false;
}
