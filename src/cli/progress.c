#include "cli/progress.h"

#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "base/text.h"
#include "base/units.h"

#define FIRST_AFTER_SECONDS 1.0
#define EVERY_SECONDS 0.1
#define CLEAR_LINE "\r\x1b[K"

static atomic_flag is_taken = ATOMIC_FLAG_INIT;

double pl_seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

void pl_progress_start(pl_progress *progress) {
    progress->next_at = isatty(STDERR_FILENO) ? pl_seconds() + FIRST_AFTER_SECONDS : 0;
}

void pl_progress_add(pl_progress *progress, size_t bytes) {
    progress->done += (int64_t)bytes;
    if (!progress->next_at || pl_seconds() < progress->next_at)
        return;
    progress->next_at = pl_seconds() + EVERY_SECONDS;
    progress->is_shown = progress->is_shown || !atomic_flag_test_and_set(&is_taken);
    if (!progress->is_shown)
        return;
    pl_arena arena = {0};
    pl_buf line = {.arena = &arena};
    pl_buf_puts(&line, CLEAR_LINE "reading ");
    pl_buf_add_printable(&line, pl_str_of(pl_shorten(&arena, pl_str_of(progress->name), 45)));
    pl_buf_printf(&line, ": %s", pl_format_bytes(&arena, (double)progress->done));
    if (progress->total >= progress->done)
        pl_buf_printf(&line, " (%.0f%%)", 100 * (double)progress->done / (double)progress->total);
    // The cursor goes back to the start, so that another input's report overwrites the line.
    (void)fprintf(stderr, "%s\r", pl_buf_text(&line));
    pl_arena_free(&arena);
}

void pl_progress_end(pl_progress *progress) {
    if (!progress->is_shown)
        return;
    (void)fputs(CLEAR_LINE, stderr);
    progress->is_shown = false;
    atomic_flag_clear(&is_taken);
}
