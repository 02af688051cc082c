#include "app/line_costs.h"

#include <stdlib.h>

#include "base/hash.h"
#include "base/map.h"

static pl_line_cost *charge(pl_arena *arena, pl_map *entries, pl_line_costs *list, const pl_call *call,
                            const pl_stage *stage, int64_t end) {
    void **slot =
        pl_map_slot(arena, entries, pl_hash_int(pl_hash_str((uintptr_t)list, pl_str_of(call->file)), call->line));
    pl_line_cost *cost = *slot;
    if (!cost) {
        cost = *slot = PL_NEW(arena, pl_line_cost);
        cost->call = call;
        PL_PUSH(arena, *list, cost);
    }
    pl_metrics_add(&cost->total, &stage->total);
    cost->stages++;
    // Stages come in the order of their starts.
    int64_t start = stage->start > cost->last_end ? stage->start : cost->last_end;
    if (stage->start && end > start) {
        cost->elapsed_ms += end - start;
        cost->last_end = end;
    }
    return cost;
}

static int costliest_first(const void *left, const void *right) {
    const pl_line_cost *a = *(pl_line_cost *const *)left, *b = *(pl_line_cost *const *)right;
    if (a->total.cpu_ns != b->total.cpu_ns)
        return a->total.cpu_ns < b->total.cpu_ns ? 1 : -1;
    int order = strcmp(a->call->file, b->call->file);
    return order ? order : (a->call->line > b->call->line) - (a->call->line < b->call->line);
}

static void sort(pl_line_costs *list) {
    if (list->count > 1)
        qsort(list->items, list->count, sizeof(pl_line_cost *), costliest_first);
}

pl_line_costs pl_costs_by_line(pl_arena *arena, const pl_app *app) {
    pl_line_costs lines = {0};
    pl_map entries = {0};
    PL_EACH (i, app->stages) {
        const pl_stage *stage = app->stages.items[i];
        const pl_call *call = stage->job ? stage->job->action.call : NULL;
        int64_t end = stage->end ? stage->end : app->end;
        pl_line_cost *cost = call ? charge(arena, &entries, &lines, call, stage, end) : NULL;
        if (cost && call->caller)
            charge(arena, &entries, &cost->callers, call->caller, stage, end);
    }
    sort(&lines);
    PL_EACH (i, lines)
        sort(&lines.items[i]->callers);
    return lines;
}
