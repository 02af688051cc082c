#include "render/comparison_text.h"

#include "app/digest.h"
#include "app/stream.h"
#include "base/units.h"
#include "render/log_text.h"
#include "render/source_text.h"

const char *pl_format_change(pl_arena *arena, double delta_ms) {
    return pl_format(arena, "%c%s", delta_ms < 0 ? '-' : '+',
                     pl_format_millis(arena, delta_ms < 0 ? -delta_ms : delta_ms));
}

static const char *ratio(pl_arena *arena, double old, double new) {
    if (!(old > 0) || (new > 0.995 * old &&new < 1.005 * old))
        return "";
    return new >= 2 * old ? pl_format(arena, "%.1f times", new / old)
                          : pl_format(arena, "%+.0f%%", 100 * (new - old) / old);
}

const char *pl_describe_verdict(pl_arena *arena, const pl_run_comparison *comparison) {
    static const char *const WORDS[] = {"The same, within noise", "Slower", "Faster"};
    const pl_app *old = comparison->old.app, *new = comparison->new.app;
    if (pl_app_outcome(new) == PL_FAILED && pl_app_outcome(old) != PL_FAILED)
        return pl_format(arena, "The new run failed after %s, which counts as slower. The old one ran for %s.",
                         pl_format_millis(arena, (double)pl_app_elapsed(new, new->start, 0)),
                         pl_format_millis(arena, (double)pl_app_elapsed(old, old->start, 0)));
    if (comparison->is_by_common_work && !(comparison->old_ms + comparison->new_ms > 0))
        return "The runs finished no work in common, so their times cannot be compared.";
    const char *change = ratio(arena, comparison->old_ms, comparison->new_ms);
    return pl_format(arena, "%s: %s went from %s to %s%s.", WORDS[comparison->verdict],
                     comparison->is_by_common_work ? "the work that both runs did" : "the run",
                     pl_format_millis(arena, comparison->old_ms), pl_format_millis(arena, comparison->new_ms),
                     *change ? pl_format(arena, " (%s)", change) : "");
}

static void note_run(pl_arena *arena, pl_comparison_notes *notes, const char *which, const pl_run *run) {
    if (pl_app_outcome(run->app) == PL_FAILED)
        PL_PUSH(arena, *notes, pl_format(arena, "the %s run failed", which));
    PL_EACH (i, run->results->unchecked)
        if (run->results->unchecked.items[i].is_damage)
            PL_PUSH(arena, *notes,
                    pl_format(arena, "in the %s log, %s", which, run->results->unchecked.items[i].reason));
}

pl_comparison_notes pl_note_limits(pl_arena *arena, const pl_run_comparison *comparison) {
    const pl_app *old = comparison->old.app, *new = comparison->new.app;
    pl_comparison_notes notes = {0};
    note_run(arena, &notes, "old", &comparison->old);
    note_run(arena, &notes, "new", &comparison->new);
    if (pl_app_outcome(new) != PL_SUCCEEDED && !new->streams.count)
        PL_PUSH(arena, notes, "what the new run did not reach is listed as removed");
    if (strcmp(old->spark_version, new->spark_version) != 0)
        PL_PUSH(arena, notes, pl_format(arena, "Spark went from %s to %s", old->spark_version, new->spark_version));
    if (pl_hash_undated(pl_str_of(old->name)) != pl_hash_undated(pl_str_of(new->name)))
        PL_PUSH(arena, notes, pl_format(arena, "the applications have other names: %s, then %s", old->name, new->name));
    return notes;
}

pl_compared_totals pl_compare_totals(pl_arena *arena, const pl_run_comparison *comparison) {
    const pl_app *old = comparison->old.app, *new = comparison->new.app;
    const struct {
        const char *name;
        const char *(*format)(pl_arena *, double);
        double old, new;
    } rows[] = {
        {"elapsed", pl_format_millis, (double)pl_app_elapsed(old, old->start, 0),
         (double)pl_app_elapsed(new, new->start, 0)},
        {"task time", pl_format_millis, (double)old->total.run_ms, (double)new->total.run_ms},
        {"CPU time", pl_format_millis, pl_cpu_ms(&old->total), pl_cpu_ms(&new->total)},
        {"input", pl_format_bytes, pl_app_input_bytes(old), pl_app_input_bytes(new)},
        {"shuffled", pl_format_bytes, (double)old->total.shuffle_write_bytes, (double)new->total.shuffle_write_bytes},
        {"spilled to disk", pl_format_bytes, (double)old->total.disk_spill_bytes, (double)new->total.disk_spill_bytes},
    };
    pl_compared_totals totals = {0};
    for (size_t i = 0; i < PL_COUNT(rows); i++)
        if (rows[i].old > 0 || rows[i].new > 0)
            PL_PUSH(arena, totals,
                    (pl_compared_total){rows[i].name, rows[i].format(arena, rows[i].old),
                                        rows[i].format(arena, rows[i].new), ratio(arena, rows[i].old, rows[i].new)});
    return totals;
}

const char *pl_name_compared(pl_arena *arena, const pl_compared *part) {
    const pl_run_part *side = part->new ? part->new : part->old;
    if (side->stream)
        return pl_stream_name(arena, side->stream);
    if (!side->lead)
        return side->jobs.items[0]->lists_files ? "listing files"
                                                : pl_format(arena, "%s, outside SQL", pl_site_of(arena, side));
    pl_query named = *side->lead;
    named.target = side->target;
    const char *name = pl_describe_query(arena, &named);
    const pl_digest *digest = side->main ? side->main->digest : NULL;
    if (!named.is_described && !*named.target && digest)
        name = pl_format(arena, "%s of %s", name, digest->rows);
    return named.action.call ? pl_format(arena, "%s (%s)", name, pl_describe_call(arena, named.action.call)) : name;
}

const char *pl_number_part(pl_arena *arena, const pl_run_part *part) {
    if (!part)
        return "-";
    if (part->stream)
        return pl_format(arena, "%zu %s", part->rounds, part->rounds == 1 ? "batch" : "batches");
    long long first = part->lead ? part->lead->id : part->jobs.items[0]->id;
    return part->rounds == 1
               ? pl_format(arena, "%s %lld", part->lead ? "query" : "job", first)
               : pl_format(arena, "%zu %s from %lld", part->rounds, part->lead ? "queries" : "jobs", first);
}

const char *pl_time_part(pl_arena *arena, const pl_run_part *part) {
    if (!part)
        return "-";
    bool is_whole = part->outcome == PL_SUCCEEDED;
    return pl_format(arena, "%s%s%s%s", pl_format_millis(arena, part->amounts.elapsed_ms),
                     part->stream ? " a batch" : "", is_whole ? "" : ", ",
                     is_whole ? "" : pl_outcome_name(part->outcome));
}

const char *pl_describe_unexplained(pl_arena *arena, const pl_compared *part) {
    if (part->causes.count || (part->verdict != PL_SLOWER && part->verdict != PL_FASTER))
        return NULL;
    return pl_format(arena, "its plan and the size of its input are the same, and its CPU time went from %s to %s",
                     pl_format_millis(arena, part->old->amounts.cpu_ms),
                     pl_format_millis(arena, part->new->amounts.cpu_ms));
}

const char *pl_describe_outside(pl_arena *arena, const pl_run_comparison *comparison) {
    if (comparison->outside == PL_SAME)
        return NULL;
    return pl_format(
        arena, "the time in no query and no job, for starting up and for the program's own code, went from %s to %s",
        pl_format_millis(arena, comparison->old_outside_ms), pl_format_millis(arena, comparison->new_outside_ms));
}
