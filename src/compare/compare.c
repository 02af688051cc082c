#include "compare/compare.h"

#include <stdlib.h>

#include "app/stream.h"
#include "base/buf.h"
#include "base/hash.h"
#include "compare/noise.h"
#include "compare/pairing.h"

static pl_run_verdict direction(double old_ms, double new_ms) {
    return new_ms > old_ms ? PL_SLOWER : PL_FASTER;
}

// A stream's times are of one batch, and weigh as often as both runs had one.
static double repeats_of(const pl_run_part *old, const pl_run_part *new) {
    return !new->stream ? 1 : (double)(old->rounds < new->rounds ? old->rounds : new->rounds);
}

// The time of work that was cut short only says that it would have taken longer.
static bool can_be_timed(const pl_run_part *old, const pl_run_part *new) {
    const pl_run_part *shorter = old->amounts.elapsed_ms < new->amounts.elapsed_ms ? old : new;
    return shorter->outcome == PL_SUCCEEDED;
}

static bool has_evidence(const pl_causes *causes) {
    PL_EACH (i, *causes)
        if (causes->items[i].is_evidence)
            return true;
    return false;
}

static bool has_other_shape(const pl_run_part *old, const pl_run_part *new) {
    return old->plan && new->plan && old->plan->outline != new->plan->outline;
}

static const char *error_of(const pl_run_part *part) {
    PL_EACH (i, part->queries)
        if (*part->queries.items[i]->error)
            return part->queries.items[i]->error;
    PL_EACH (i, part->jobs)
        if (*part->jobs.items[i]->error)
            return part->jobs.items[i]->error;
    return part->stream && *part->stream->error ? part->stream->error : "the log does not say why";
}

static void blame_failure(pl_arena *arena, pl_compared *self) {
    PL_PUSH(arena, self->causes,
            (pl_cause){PL_BY_FAILURES, pl_format(arena, "it failed: %s", error_of(self->new)), true});
}

static pl_compared judge_pair(pl_arena *arena, const pl_run_part *old, const pl_run_part *new) {
    double before = old->amounts.elapsed_ms, after = new->amounts.elapsed_ms, repeats = repeats_of(old, new);
    pl_compared self = {old, new, PL_SAME, (after - before) * repeats};
    bool differs = can_be_timed(old, new) && pl_exceeds_noise(before, after, repeats, PL_WITH_EVIDENCE);
    if (differs || has_other_shape(old, new))
        self.changes = pl_find_plan_changes(arena, old, new);
    if (new->outcome == PL_FAILED && old->outcome != PL_FAILED) {
        self.verdict = PL_SLOWER;
        blame_failure(arena, &self);
    } else if (differs) {
        pl_causes causes = pl_find_causes(arena, old, new, self.changes);
        if (has_evidence(&causes) || pl_exceeds_noise(before, after, repeats, PL_BY_TIME_ALONE)) {
            self.verdict = direction(before, after);
            self.causes = causes;
        }
    }
    return self;
}

static double size_of(const pl_compared *part) {
    bool has_failed = part->new && part->new->outcome == PL_FAILED;
    double ms = part->delta_ms < 0 ? -part->delta_ms : part->delta_ms;
    return part->verdict == PL_SAME ? -1 : has_failed ? (double)PL_MAX_MEASURE : ms;
}

static int largest_first(const void *left, const void *right) {
    const pl_compared *a = left, *b = right;
    if (size_of(a) != size_of(b))
        return size_of(a) > size_of(b) ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static double whole_ms(const pl_run_part *part) {
    return part->amounts.elapsed_ms * repeats_of(part, part);
}

static void judge_parts(pl_arena *arena, pl_run_comparison *self) {
    pl_run_parts old = pl_split_run(arena, &self->old), new = pl_split_run(arena, &self->new);
    pl_pair_parts(arena, &old, &new);
    PL_EACH (i, new) {
        const pl_run_part *part = new.items[i];
        PL_PUSH(arena, self->parts,
                part->partner ? judge_pair(arena, part->partner, part)
                              : (pl_compared){NULL, part, PL_ADDED, whole_ms(part)});
        if (!part->partner && part->outcome == PL_FAILED)
            blame_failure(arena, &PL_LAST(self->parts));
    }
    PL_EACH (i, old)
        if (!old.items[i]->partner)
            PL_PUSH(arena, self->parts, (pl_compared){old.items[i], NULL, PL_REMOVED, -whole_ms(old.items[i])});
    PL_EACH (i, self->parts)
        self->parts.items[i].order = i;
    if (self->parts.count)
        qsort(self->parts.items, self->parts.count, sizeof *self->parts.items, largest_first);
}

// A notebook lasts as long as it is left open, and a stream until it is stopped.
static bool has_telling_duration(const pl_app *app) {
    return pl_app_outcome(app) == PL_SUCCEEDED && !app->platform.is_interactive && !app->streams.count;
}

static void judge_run(pl_run_comparison *self) {
    const pl_app *old = self->old.app, *new = self->new.app;
    self->is_by_common_work = !has_telling_duration(old) || !has_telling_duration(new);
    double explained_ms = 0;
    PL_EACH (i, self->parts) {
        const pl_compared *part = &self->parts.items[i];
        bool is_common = part->old && part->new &&can_be_timed(part->old, part->new);
        if (is_common) {
            self->old_ms += part->old->amounts.elapsed_ms * repeats_of(part->old, part->new);
            self->new_ms += part->new->amounts.elapsed_ms *repeats_of(part->old, part->new);
        }
        if (is_common ? has_evidence(&part->causes) : !self->is_by_common_work)
            explained_ms += part->delta_ms;
    }
    if (!self->is_by_common_work) {
        self->old_ms = (double)pl_app_elapsed(old, old->start, 0);
        self->new_ms = (double)pl_app_elapsed(new, new->start, 0);
        if (pl_exceeds_noise(self->old_ms, self->old_ms + self->new_outside_ms - self->old_outside_ms, 1,
                             PL_WITH_EVIDENCE) &&
            pl_exceeds_noise(self->old_outside_ms, self->new_outside_ms, 1, PL_BY_TIME_ALONE))
            self->outside = direction(self->old_outside_ms, self->new_outside_ms);
    }
    bool is_explained = pl_exceeds_noise(self->old_ms, self->old_ms + explained_ms, 1, PL_WITH_EVIDENCE) &&
                        direction(0, explained_ms) == direction(self->old_ms, self->new_ms);
    if (pl_app_outcome(new) == PL_FAILED && pl_app_outcome(old) != PL_FAILED)
        self->verdict = PL_SLOWER;
    else if (pl_exceeds_noise(self->old_ms, self->new_ms, 1, is_explained ? PL_WITH_EVIDENCE : PL_BY_TIME_ALONE))
        self->verdict = direction(self->old_ms, self->new_ms);
}

// The queries that the other run may only have ended before.
static pl_map unreached_queries(pl_arena *arena, const pl_run_comparison *self, const pl_run *other) {
    pl_map queries = {0};
    for (size_t i = 0; pl_app_outcome(other->app) != PL_SUCCEEDED && i < self->parts.count; i++) {
        const pl_compared *part = &self->parts.items[i];
        const pl_run_part *own = other == &self->new ? part->old : part->new;
        for (size_t each = 0;
             own && !(own->partner && own->partner->outcome == PL_SUCCEEDED) && each < own->queries.count; each++)
            *pl_map_slot(arena, &queries, (uintptr_t)own->queries.items[each]) = &queries;
    }
    return queries;
}

static uint64_t fault_of(const pl_finding *finding) {
    return pl_hash_int(finding->fault, (uintptr_t)finding->rule);
}

static pl_findings only_in(pl_arena *arena, const pl_run_comparison *self, const pl_run *run, const pl_run *other) {
    pl_map shared = {0}, unreached = unreached_queries(arena, self, other);
    PL_EACH (i, other->results->findings)
        *pl_map_slot(arena, &shared, fault_of(other->results->findings.items[i])) = &shared;
    pl_findings findings = {0};
    PL_EACH (i, run->results->findings) {
        pl_finding *finding = run->results->findings.items[i];
        if (!pl_map_get(&shared, fault_of(finding)) && !pl_map_get(&unreached, (uintptr_t)finding->query))
            PL_PUSH(arena, findings, finding);
    }
    pl_sort_findings(&findings);
    return findings;
}

pl_run_comparison pl_compare(pl_arena *arena, pl_run old, pl_run new) {
    pl_run_comparison self = {old, new, .old_outside_ms = pl_time_outside_work(arena, old.app),
                              .new_outside_ms = pl_time_outside_work(arena, new.app),
                              .settings = pl_find_changed_settings(arena, old.app, new.app)};
    judge_parts(arena, &self);
    judge_run(&self);
    self.new_findings = only_in(arena, &self, &self.new, &self.old);
    self.gone_findings = only_in(arena, &self, &self.old, &self.new);
    return self;
}

const char *pl_run_verdict_name(pl_run_verdict verdict) {
    static const char *const NAMES[] = {"same", "slower", "faster", "added", "removed"};
    return NAMES[verdict];
}
