#include "load/telling_plans.h"

#include "app/stream.h"
#include "base/buf.h"
#include "base/hash.h"
#include "base/ranking.h"
#include "parse/parse.h"

// An arena frees nothing, so a plan that is dropped leaves its buffers to the next.
typedef struct pl_saved_plan {
    const pl_query *query;
    pl_buf text;
    PL_VEC(pl_measured) measured; // by operator index; without a stage where it was not measured
} saved_plan;

static void want(pl_arena *arena, pl_map *wanted, const void *item) {
    *pl_map_slot(arena, wanted, (uintptr_t)item) = wanted;
}

static void want_findings(pl_arena *arena, pl_map *wanted, const pl_findings *findings) {
    PL_EACH (i, *findings)
        want(arena, wanted, findings->items[i]->query);
}

// A query that did not succeed counts as the slowest.
static void want_slowest(pl_arena *arena, pl_map *wanted, const pl_saved_plans *saved) {
    pl_ranking queries = {0};
    PL_EACH (i, *saved) {
        const pl_query *query = saved->items[i]->query;
        pl_offer(arena, &queries, query,
                 pl_app_elapsed(query->app, query->start, query->end) +
                     (query->outcome == PL_SUCCEEDED || query->stream ? 0 : PL_MAX_MEASURE));
    }
    pl_rank(&queries);
    size_t count = 0;
    PL_EACH (i, queries) {
        const pl_query *query = queries.items[i].item;
        const pl_stream *stream = query->stream;
        if (!stream ? count++ < PL_SLOWEST_PLANS : query->stages.count && !pl_map_get(wanted, (uintptr_t)stream)) {
            want(arena, wanted, query);
            want(arena, wanted, stream);
        }
        if (stream && (query == stream->last_query || query == stream->last_finished_query))
            want(arena, wanted, query);
    }
}

// `findings` and `more` are those that may yet be shown.
static void sweep(pl_telling_plans *self, const pl_findings *findings, const pl_findings *more) {
    pl_arena *arena = self->linter->results->arena;
    pl_arena scratch = {.on_exhausted = arena->on_exhausted, .context = arena->context};
    pl_map wanted = {0};
    want_findings(&scratch, &wanted, findings);
    want_findings(&scratch, &wanted, more);
    want_slowest(&scratch, &wanted, &self->saved);
    self->survivors = 0;
    PL_EACH (i, self->saved) {
        saved_plan *plan = self->saved.items[i];
        if (pl_map_get(&wanted, (uintptr_t)plan->query))
            self->saved.items[self->survivors++] = plan;
        else
            PL_PUSH(arena, self->spare, plan);
    }
    self->saved.count = self->survivors;
    pl_arena_free(&scratch);
}

void pl_save_plan(pl_telling_plans *self, const pl_plan *plan, pl_str text) {
    pl_arena *arena = self->linter->results->arena;
    saved_plan *saved = self->spare.count ? self->spare.items[--self->spare.count] : PL_NEW(arena, saved_plan);
    saved->query = plan->query;
    saved->text.arena = arena;
    saved->text.len = saved->measured.count = 0;
    pl_buf_add(&saved->text, text);
    PL_EACH (i, plan->ops) {
        const pl_measured *measured = plan->ops.items[i]->measured;
        PL_PUSH(arena, saved->measured, measured ? *measured : (pl_measured){0});
    }
    PL_PUSH(arena, self->saved, saved);
    // Waiting until they have doubled keeps the sweeps' total work in proportion to the log.
    if (self->saved.count > 2 * self->survivors + PL_SLOWEST_PLANS)
        sweep(self, &self->linter->merger.merged, &self->linter->unconfirmed);
}

static uint64_t place_of(const pl_query *query, size_t offset) {
    return pl_hash_int((uintptr_t)query, offset);
}

static void point(const pl_map *operators, const pl_query *query, pl_mark *mark) {
    pl_op *op = pl_map_get(operators, place_of(query, mark->offset));
    mark->op = op && pl_str_equal(op->name, mark->name) ? op : NULL;
}

pl_document *pl_restore_plans(pl_telling_plans *self) {
    pl_results *results = self->linter->results;
    pl_arena *arena = results->arena;
    pl_document *document = PL_NEW(arena, pl_document);
    pl_map operators = {0};
    sweep(self, &results->findings, &(pl_findings){0});
    PL_EACH (i, self->saved) {
        saved_plan *saved = self->saved.items[i];
        pl_plan *plan = pl_parse(arena, (pl_str){pl_buf_text(&saved->text), saved->text.len})->plans.items[0];
        plan->query = saved->query;
        PL_EACH (j, plan->ops) {
            pl_op *op = plan->ops.items[j];
            op->measured = saved->measured.items[j].stage ? &saved->measured.items[j] : NULL;
            *pl_map_slot(arena, &operators, place_of(plan->query, op->offset)) = op;
        }
        PL_PUSH(arena, document->plans, plan);
    }
    PL_EACH (i, results->findings) {
        pl_finding *finding = results->findings.items[i];
        point(&operators, finding->query, &finding->at);
        PL_EACH (j, finding->related)
            point(&operators, finding->query, &finding->related.items[j]);
    }
    return document;
}
