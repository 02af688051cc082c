#include "compare/causes.h"

#include "base/buf.h"
#include "base/units.h"

enum {
    SHOWN_CHANGES = 3
};

static const double SHARE = 0.25;     // of the difference, that a cause must account for
static const double MORE = 1.15;      // times as much data, or as many cores
static const double SKEWED = 2;       // times as much as the stage's other tasks read
static const double MUCH_GC = 0.1;    // of the task time, where the Spark UI turns it red
static const double LOST_SHARE = 0.1; // less than SHARE, as Spark does not log the waits before a retry

// The tests read from the faster side to the slower, and the words from the old run to the new.
typedef struct pair {
    pl_arena *arena;
    const pl_run_part *old, *new;
    const pl_run_part *fast, *slow;
    double gap_ms;
    pl_causes found;
} pair;

#define FAST(field) (self->fast->amounts.field)
#define SLOW(field) (self->slow->amounts.field)
#define FROM_TO(field, format)                                                                                         \
    pl_format(self->arena, "from %s to %s", format(self->arena, self->old->amounts.field),                             \
              format(self->arena, self->new->amounts.field))

static void add(pair *self, pl_cause_kind kind, bool is_evidence, const char *text) {
    PL_PUSH(self->arena, self->found, (pl_cause){kind, text, is_evidence});
}

static bool has(const pair *self, pl_cause_kind kind) {
    PL_EACH (i, self->found)
        if (self->found.items[i].kind == kind)
            return true;
    return false;
}

static void blame_failures(pair *self) {
    if (SLOW(failed_tasks) > FAST(failed_tasks) && SLOW(lost_ms) - FAST(lost_ms) >= LOST_SHARE * self->gap_ms)
        add(self, PL_BY_FAILURES, true,
            pl_format(self->arena, "failed tasks went %s, and the task time that they cost %s",
                      FROM_TO(failed_tasks, pl_format_count), FROM_TO(lost_ms, pl_format_millis)));
}

static void blame_plan(pair *self, pl_plan_changes changes) {
    pl_buf text = {.arena = self->arena};
    size_t before = self->old->rounds, after = self->new->rounds;
    // A loop that became one query is another program, and one more round of it is more data.
    if (!self->new->stream && before != after && (before == 1 || after == 1))
        pl_buf_printf(&text, "it ran %s, and now %s", pl_format_plural(self->arena, (double)before, "time"),
                      pl_format_plural(self->arena, (double)after, "time"));
    for (size_t i = 0; i < changes.count && i < SHOWN_CHANGES; i++)
        pl_buf_printf(&text, "%s%s", text.len ? "; " : "", changes.items[i]);
    if (changes.count > SHOWN_CHANGES)
        pl_buf_printf(&text, "; and %s",
                      pl_format_plural(self->arena, (double)(changes.count - SHOWN_CHANGES), "more change"));
    if (text.len)
        add(self, PL_BY_PLAN, true, pl_buf_text(&text));
}

static void blame_input(pair *self) {
    bool has_more_rows = SLOW(input_rows) > MORE * FAST(input_rows);
    bool has_more_bytes = SLOW(input_bytes) > MORE * FAST(input_bytes) + PL_MIB;
    const char *rows = FROM_TO(input_rows, pl_format_count);
    if (has_more_bytes)
        add(self, PL_BY_INPUT, true,
            pl_format(self->arena, "the input went %s%s", FROM_TO(input_bytes, pl_format_bytes),
                      has_more_rows ? pl_format(self->arena, ", and its rows %s", rows) : ""));
    else if (has_more_rows)
        add(self, PL_BY_INPUT, true, pl_format(self->arena, "the rows that it read went %s", rows));
    else if (!has(self, PL_BY_PLAN) && SLOW(shuffle_rows) > MORE * FAST(shuffle_rows) &&
             SLOW(shuffle_bytes) > MORE * FAST(shuffle_bytes) + PL_MIB)
        add(self, PL_BY_INPUT, true,
            pl_format(self->arena, "the same amount of input gave other rows to shuffle: %s",
                      FROM_TO(shuffle_rows, pl_format_count)));
}

static double rows_read(const pl_metrics *metrics) {
    return (double)metrics->input_rows + (double)metrics->shuffle_read_rows;
}

// How much longer the stage took than with its work spread evenly, if one task got more than its share of rows.
static double tail_ms(const pl_stage *stage) {
    double tasks = (double)stage->tasks.count, slots = (double)stage->slots, most = rows_read(&stage->slowest);
    bool is_skewed = tasks > 1 ? most > SKEWED * (rows_read(&stage->total) - most) / (tasks - 1)
                               : stage->slowest.shuffle_read_rows > 0;
    if (!is_skewed || slots < 1 || stage->end <= stage->start)
        return 0;
    double idle = (double)(stage->end - stage->start) - (double)stage->total.held_ms / slots;
    return idle < (double)stage->slowest.run_ms ? idle : (double)stage->slowest.run_ms;
}

typedef struct tails {
    double ms, longest_task_ms;
    const pl_stage *worst;
} tails;

static tails tails_of(const pl_run_part *part) {
    tails sum = {0};
    PL_EACH (i, part->stages) {
        const pl_stage *stage = part->stages.items[i];
        double ms = tail_ms(stage), longest = (double)stage->slowest.run_ms;
        sum.ms += part->stream ? ms / (double)(part->rounds + !part->rounds) : ms;
        sum.worst = !sum.worst || ms > tail_ms(sum.worst) ? stage : sum.worst;
        sum.longest_task_ms = longest > sum.longest_task_ms ? longest : sum.longest_task_ms;
    }
    return sum;
}

static double top_share(const pl_stage *stage) {
    return stage && rows_read(&stage->total) > 0 ? rows_read(&stage->slowest) / rows_read(&stage->total) : 0;
}

static void blame_skew(pair *self) {
    tails fast = tails_of(self->fast), slow = tails_of(self->slow);
    // A tail that was there before grows with everything else.
    double expected =
        FAST(task_ms) > 0 && SLOW(task_ms) > FAST(task_ms) ? fast.ms * SLOW(task_ms) / FAST(task_ms) : fast.ms;
    if (!slow.worst || slow.ms - expected < SHARE * self->gap_ms ||
        (slow.worst->tasks.count == 1 && has(self, PL_BY_PLAN)))
        return;
    bool is_new = self->slow == self->new;
    add(self, PL_BY_SKEW, true,
        pl_format(
            self->arena,
            "in stage %s of the %s run, one task had %.0f%% of the rows and took %s; the longest of the %s run took %s",
            pl_stage_number(self->arena, slow.worst), is_new ? "new" : "old", 100 * top_share(slow.worst),
            pl_format_millis(self->arena, (double)slow.worst->slowest.run_ms), is_new ? "old" : "new",
            pl_format_millis(self->arena, fast.longest_task_ms)));
}

static void blame_memory(pair *self) {
    if (SLOW(spill_bytes) > 2 * FAST(spill_bytes) + PL_MIB)
        add(self, PL_BY_SPILL, true,
            pl_format(self->arena, "the spill to disk went %s", FROM_TO(spill_bytes, pl_format_bytes)));
    double cores = SLOW(task_ms) / SLOW(elapsed_ms),
           expected = FAST(task_ms) > 0 ? FAST(gc_ms) * SLOW(task_ms) / FAST(task_ms) : 0;
    if (SLOW(gc_ms) > MUCH_GC * SLOW(task_ms) && SLOW(gc_ms) - expected >= LOST_SHARE * self->gap_ms * cores)
        add(self, PL_BY_GC, false,
            pl_format(self->arena, "garbage collection went %s of task time", FROM_TO(gc_ms, pl_format_millis)));
}

static double stage_ms(const pl_amounts *amounts) {
    return amounts->elapsed_ms > amounts->driver_ms ? amounts->elapsed_ms - amounts->driver_ms : 0;
}

static double cores_used(const pl_amounts *amounts) {
    return stage_ms(amounts) > 0 ? amounts->held_ms / stage_ms(amounts) : 0;
}

static double working_ms(const pl_amounts *amounts) {
    return amounts->task_ms - amounts->gc_ms - amounts->lost_ms;
}

static void blame_resources(pair *self) {
    const pl_amounts *fast = &self->fast->amounts, *slow = &self->slow->amounts;
    if (!(cores_used(fast) > 0 && cores_used(slow) > 0))
        return;
    // With another plan or other keys, the work itself may be less parallel, or wait for Python or a database.
    bool is_same_work = !has(self, PL_BY_PLAN) && !has(self, PL_BY_SKEW) && !has(self, PL_BY_FAILURES);
    bool used_fewer = stage_ms(slow) - slow->held_ms / cores_used(fast) >= SHARE * self->gap_ms;
    double waited_ms = fast->cpu_ms > 0 ? working_ms(slow) - slow->cpu_ms * working_ms(fast) / fast->cpu_ms : 0;
    if (used_fewer && fast->slots > MORE * slow->slots)
        add(self, PL_BY_RESOURCES, true,
            pl_format(self->arena, "the cores for its tasks went %s", FROM_TO(slots, pl_format_count)));
    else if (is_same_work && used_fewer)
        add(self, PL_BY_RESOURCES, false,
            pl_format(self->arena, "the tasks that it ran at once went from %.1f to %.1f on average",
                      cores_used(&self->old->amounts), cores_used(&self->new->amounts)));
    else if (is_same_work && !has(self, PL_BY_SPILL) && waited_ms / cores_used(slow) >= 2 * SHARE * self->gap_ms)
        add(self, PL_BY_RESOURCES, false,
            pl_format(self->arena, "task time went %s and CPU time %s: tasks waited for the machine, storage or Python",
                      FROM_TO(task_ms, pl_format_millis), FROM_TO(cpu_ms, pl_format_millis)));
}

static void blame_driver(pair *self) {
    if (SLOW(driver_ms) - FAST(driver_ms) >= SHARE * self->gap_ms)
        add(self, PL_BY_DRIVER, false,
            pl_format(self->arena, "the time on the driver, with none of its stages running, went %s",
                      FROM_TO(driver_ms, pl_format_millis)));
}

pl_causes pl_find_causes(pl_arena *arena, const pl_run_part *old, const pl_run_part *new, pl_plan_changes changes) {
    bool is_slower = new->amounts.elapsed_ms > old->amounts.elapsed_ms;
    pair self = {arena, old, new, is_slower ? old : new, is_slower ? new : old};
    self.gap_ms = self.slow->amounts.elapsed_ms - self.fast->amounts.elapsed_ms;
    blame_failures(&self);
    blame_plan(&self, changes);
    blame_input(&self);
    blame_skew(&self);
    blame_memory(&self);
    blame_resources(&self);
    blame_driver(&self);
    return self.found;
}

const char *pl_cause_name(pl_cause_kind kind) {
    static const char *const NAMES[] = {"failures", "plan", "input", "skew", "spill", "gc", "resources", "driver"};
    return NAMES[kind];
}
