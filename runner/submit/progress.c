#include "runner/submit/progress.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

enum { BAR_WIDTH = 20, SECONDS_BETWEEN_LINES = 2 };

double monotonic_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void draw_bar(struct progress *progress, size_t ended, size_t total, const char *words) {
    struct winsize size = {0};
    int width =
        ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > BAR_WIDTH + 4 ? size.ws_col : 80;
    int filled = (int)(ended * BAR_WIDTH / total);
    /* A line that wrapped could not be drawn over. */
    fprintf(stderr, "\r[%.*s%*s] %.*s\033[K", filled, "####################", BAR_WIDTH - filled, "",
            width - BAR_WIDTH - 4, words);
    progress->bar_is_open = true;
}

void progress_show(struct progress *progress, const size_t counts[STATE_COUNT], const char *waiting) {
    struct arena arena = {0};
    struct buffer words = {.arena = &arena};
    size_t total = 0;
    for (size_t i = 0; i < STATE_COUNT; i++) total += counts[i];
    buffer_printf(&words, "%zu/%zu done", counts[STATE_DONE], total);
    for (size_t i = STATE_DONE + 1; i < STATE_COUNT; i++)
        if (counts[i])
            buffer_printf(&words, ", %zu %s", counts[i],
                          i == STATE_RUNNING ? "in running jobs" : state_names[i]);
    if (*waiting) buffer_printf(&words, " (%.120s)", waiting);

    if (isatty(STDERR_FILENO) && total) {
        draw_bar(progress, counts[STATE_DONE] + counts[STATE_FAILED], total, words.data);
    } else if (!same(progress->shown, words.data) &&
               monotonic_seconds() - progress->shown_at >= SECONDS_BETWEEN_LINES) {
        note("%s", words.data);
        snprintf(progress->shown, sizeof progress->shown, "%s", words.data);
        progress->shown_at = monotonic_seconds();
    }
    arena_free(&arena);
}

void progress_clear(struct progress *progress) {
    if (progress->bar_is_open) fputs("\r\033[K", stderr);
    progress->bar_is_open = false;
}
