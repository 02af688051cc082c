#include "mcp/stage.h"

#include "base/text.h"
#include "base/units.h"
#include "lint/runtime.h"
#include "render/log_text.h"
#include "render/source_text.h"
#include "report/table.h"

enum {
    MAX_QUOTE = 300
};

static void add_line(pl_buf *out, const char *heading, const char *text) {
    pl_buf_puts(out, heading);
    pl_buf_add_printable(out, pl_str_of(pl_shorten(out->arena, pl_str_of(text), MAX_QUOTE)));
    pl_buf_puts(out, "\n");
}

static const char *size_of(pl_arena *arena, int64_t bytes) {
    return pl_format_bytes(arena, (double)bytes);
}

static void add_totals(pl_buf *out, pl_arena *arena, const pl_stage *stage) {
    const pl_metrics *total = &stage->total;
    pl_buf_printf(out, "  tasks: %zu of %lld succeeded, %lld failed, %lld killed, %lld unfinished\n",
                  stage->tasks.count, (long long)stage->planned_tasks, (long long)stage->failed_tasks,
                  (long long)stage->killed_tasks, (long long)stage->unfinished_tasks);
    pl_buf_printf(out, "  %s; %s in garbage collection, %s waiting for shuffle blocks\n",
                  pl_describe_time(arena, total), pl_format_millis(arena, (double)total->gc_ms),
                  pl_format_millis(arena, (double)total->fetch_wait_ms));
    pl_buf_printf(out, "  input %s, shuffle read %s, shuffle write %s, output %s, spill %s on disk\n",
                  size_of(arena, total->input_bytes), size_of(arena, total->shuffle_read_bytes),
                  size_of(arena, total->shuffle_write_bytes), size_of(arena, total->output_bytes),
                  size_of(arena, total->disk_spill_bytes));
}

static void add_quartiles(pl_table *rows, const char *name, const pl_quartiles *values,
                          const char *(*format)(pl_arena *arena, double value)) {
    pl_arena *arena = rows->arena;
    if (values->max > 0)
        PL_ROW(rows, format(arena, values->min), format(arena, values->p25), format(arena, values->median),
               format(arena, values->p75), format(arena, values->max), name);
}

static void add_distribution(pl_buf *out, pl_arena *arena, const pl_stage *stage) {
    pl_table rows = {arena};
    PL_ROW(&rows, "min", "25%", "median", "75%", "max", "");
    add_quartiles(&rows, "task time", &stage->run_ms, pl_format_millis);
    add_quartiles(&rows, "scheduler delay", &stage->delay_ms, pl_format_millis);
    add_quartiles(&rows, "bytes read", &stage->read_bytes, pl_format_bytes);
    add_quartiles(&rows, "rows read", &stage->read_rows, pl_format_count);
    pl_add_table(out, "successful tasks", &rows);
}

static void add_failures(pl_buf *out, pl_arena *arena, const pl_stage *stage) {
    pl_table rows = {arena};
    PL_ROW(&rows, "tasks", "time lost", "executor", "");
    PL_EACH (i, stage->failures) {
        const pl_failure *failure = &stage->failures.items[i];
        PL_ROW(&rows, pl_format_count(arena, (double)failure->tasks), pl_format_millis(arena, (double)failure->held_ms),
               *failure->executor ? failure->executor : "-", pl_shorten(arena, pl_str_of(failure->cause), MAX_QUOTE));
    }
    pl_add_table(out, "failures", &rows);
}

void pl_mcp_add_stage(pl_buf *out, const pl_checked *checked, const pl_stage *stage) {
    pl_arena *arena = checked->arena;
    pl_add_place(out, checked, PL_NOWHERE);
    add_line(out,
             pl_format(arena, "stage %s, %s after %s%s", pl_stage_number(arena, stage), pl_outcome_name(stage->outcome),
                       pl_format_millis(arena, (double)pl_app_elapsed(checked->app, stage->start, stage->end)),
                       *stage->name ? ": " : ""),
             stage->name);
    if (stage->query)
        add_line(out, "  in ", pl_query_heading(arena, stage->query));
    const pl_call *action = stage->query ? stage->query->action.call : stage->job ? stage->job->action.call : NULL;
    if (action)
        add_line(out, "  run by ", pl_describe_call(arena, action));
    if (*stage->error)
        add_line(out, "  error: ", stage->error);
    add_totals(out, arena, stage);
    if (stage->query && stage->total.input_rows && pl_input_is_undercounted(checked->app, stage->query))
        pl_buf_printf(out, "  this Spark leaves most Parquet reads out of the bytes; the query's files have %s\n",
                      size_of(arena, stage->query->file_bytes));
    add_distribution(out, arena, stage);
    add_failures(out, arena, stage);
    pl_buf_puts(out, "\n");
}
