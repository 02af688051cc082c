#include "base/units.h"
#include "fix/tuning.h"
#include "lint/runtime.h"

#define ON_DISK_SHARE 0.25
#define MIN_ON_DISK (16 * PL_MIB)

static pl_finding *report(pl_lint *lint, const pl_cache *cache, const pl_stage *stage) {
    pl_finding *finding = pl_report(lint, NULL, pl_name_cache(lint->arena, cache));
    pl_place_at_stage(finding, stage);
    return finding;
}

static void report_missing(pl_lint *lint, const pl_cache *cache) {
    pl_arena *arena = lint->arena;
    double fitted = (double)(cache->partitions - cache->missing_partitions);
    pl_finding *finding = report(lint, cache, cache->recomputed_by ? cache->recomputed_by : cache->filled_by);
    finding->message =
        pl_format(arena, "only %s of the %s of the cache of %s %s", pl_format_count(arena, fitted),
                  pl_format_plural(arena, (double)cache->partitions, "partition"), pl_name_cache(arena, cache),
                  cache->evicted_partitions ? "stayed in memory" : "fitted");
    finding->task_ms =
        (double)cache->filled_by->total.run_ms * (double)cache->recomputed_partitions / (double)cache->partitions;
    finding->cost = pl_format(arena, "it held up to %s; %s read it and computed %s again%s",
                              pl_format_bytes(arena, (double)cache->peak_memory_bytes),
                              pl_format_plural(arena, (double)cache->reads, "later stage"),
                              pl_format_plural(arena, (double)cache->recomputed_partitions, "partition"),
                              cache->recomputed_partitions > cache->missing_partitions ? " in all" : "");
    if (cache->evicted_partitions)
        finding->likely_cause = "another cache, a sort or an aggregate took its memory";
    finding->fix.text =
        cache->uses_disk
            ? "cache fewer columns and rows, or give the executors more disk"
            : pl_format(arena, "use .persist(StorageLevel.MEMORY_AND_DISK), cache fewer columns and rows, or %s",
                        pl_advise_larger_heap(arena, lint->app));
}

static void report_overflow(pl_lint *lint, const pl_cache *cache) {
    pl_arena *arena = lint->arena;
    pl_finding *finding = report(lint, cache, cache->filled_by);
    finding->message = pl_format(arena, "%s of the cache of %s did not fit in memory and went to disk",
                                 pl_format_bytes(arena, (double)cache->overflow_bytes), pl_name_cache(arena, cache));
    finding->cost =
        pl_format(arena, "%s stayed in memory; %s read the cache", pl_format_bytes(arena, (double)cache->fitted_bytes),
                  pl_format_plural(arena, (double)cache->reads, "later stage"));
    finding->fix.text =
        pl_format(arena, "cache fewer columns and rows, or %s", pl_advise_larger_heap(arena, lint->app));
}

static bool reads_a_cache_again(const pl_app *app) {
    PL_EACH (i, app->caches)
        if (app->caches.items[i]->reads && !pl_cache_is_internal(app->caches.items[i]))
            return true;
    return false;
}

static void check_application(pl_lint *lint) {
    const pl_app *app = lint->app;
    if (!app->has_block_updates) {
        if (reads_a_cache_again(app))
            pl_report_unchecked(lint, NULL,
                                "block updates were not logged; set spark.eventLog.logBlockUpdates.enabled=true");
        return;
    }
    PL_EACH (i, app->caches) {
        const pl_cache *cache = app->caches.items[i];
        double on_disk = (double)cache->overflow_bytes;
        if (pl_cache_is_internal(cache))
            continue;
        if (cache->missing_partitions)
            report_missing(lint, cache);
        else if (cache->uses_memory && on_disk >= MIN_ON_DISK &&
                 on_disk >= ON_DISK_SHARE * (on_disk + (double)cache->fitted_bytes))
            report_overflow(lint, cache);
    }
}

const pl_check pl_check_partial_cache = {.application = check_application};
