#include "fix/tuning.h"

#include "base/buf.h"
#include "base/units.h"

#define MIN_OVERHEAD (384 * PL_MIB)

static bool is_on(const pl_app *app, const char *setting) {
    return pl_app_setting_is(app, NULL, setting, "true");
}

static bool is_databricks(const pl_app *app) {
    return app->platform.vendor == PL_DATABRICKS;
}

const char *pl_size_setting(pl_arena *arena, double bytes) {
    double mebibytes = bytes < PL_MIB ? 1 : bytes < 0x1p60 ? (double)(int64_t)(bytes / PL_MIB) : 0x1p40;
    return (int64_t)mebibytes % 1024 ? pl_format(arena, "%.0fm", mebibytes)
                                     : pl_format(arena, "%.0fg", mebibytes / 1024);
}

const char *pl_advise_heap(pl_arena *arena, const pl_app *app, double bytes) {
    if (is_databricks(app))
        return pl_format(arena, "choose a node type with %s memory for each core",
                         bytes > pl_heap_bytes(app) ? "more" : "less");
    // The driver's JVM is running by the time that a program sets anything.
    if (app->platform.manager == PL_LOCAL)
        return pl_format(arena, "start Spark with --driver-memory %s", pl_size_setting(arena, bytes));
    return pl_format(arena, "set spark.executor.memory=%s", pl_size_setting(arena, bytes));
}

const char *pl_advise_larger_heap(pl_arena *arena, const pl_app *app) {
    return pl_advise_heap(arena, app, 2 * pl_heap_bytes(app));
}

const char *pl_advise_fewer_tasks_at_once(pl_arena *arena, const pl_app *app) {
    double cpus = pl_app_setting_number(app, NULL, "spark.task.cpus", 1), cores = pl_executor_cores(app);
    if (cores < 2 * cpus)
        return NULL;
    if (app->platform.manager == PL_LOCAL)
        return pl_format(arena, "run fewer tasks at once with --master local[%.0f]", (double)(int64_t)(cores / 2));
    // With fewer cores each, a standalone worker would start more executors.
    if (app->platform.manager == PL_STANDALONE || is_databricks(app))
        return pl_format(arena, "run fewer tasks at once with spark.task.cpus=%.0f", 2 * cpus);
    return pl_format(arena, "run fewer tasks at once with spark.executor.cores=%.0f", (double)(int64_t)(cores / 2));
}

static const char *either(pl_arena *arena, const char *first, const char *second) {
    return second ? pl_format(arena, "%s, or %s", first, second) : first;
}

const char *pl_advise_process_memory(pl_arena *arena, const pl_app *app) {
    const char *fewer = pl_advise_fewer_tasks_at_once(arena, app);
    if (is_databricks(app))
        return either(arena, pl_advise_larger_heap(arena, app), fewer);
    // Only YARN and Kubernetes run an executor in a container. Elsewhere the machine itself ran out.
    if (app->platform.manager != PL_YARN && app->platform.manager != PL_KUBERNETES)
        return either(
            arena,
            "if the kernel's log (dmesg) shows its OOM killer, leave more of the machine's memory outside the "
            "heap, for Python workers and other processes",
            fewer);
    double usual = pl_heap_bytes(app) * pl_app_setting_number(app, NULL, "spark.executor.memoryOverheadFactor", 0.1);
    double overhead =
        pl_app_memory_setting(app, "spark.executor.memoryOverhead", usual > MIN_OVERHEAD ? usual : MIN_OVERHEAD);
    // For PySpark, Kubernetes' own default is four times the usual one.
    double times =
        app->platform.manager == PL_KUBERNETES && !pl_app_setting(app, NULL, "spark.executor.memoryOverhead") ? 6 : 2;
    return either(arena,
                  pl_format(arena, "set spark.executor.memoryOverhead=%s, which also covers Python workers",
                            pl_size_setting(arena, times * overhead)),
                  fewer);
}

const char *pl_advise_gpu_memory(pl_arena *arena, const pl_app *app) {
    const char *name = "spark.rapids.sql.concurrentGpuTasks";
    if (!app->platform.uses_rapids)
        return "put smaller batches on the GPU, or fewer tasks with a higher spark.task.resource.gpu.amount";
    const char *batches = "lower spark.rapids.sql.batchSizeBytes, and give the stage more and smaller partitions";
    return pl_app_setting_is(app, NULL, name, "1") ? batches : pl_format(arena, "set %s=1; or %s", name, batches);
}

const char *pl_advise_keeping_shuffle_files(const pl_app *app) {
    if (is_on(app, "spark.shuffle.service.enabled") || is_databricks(app))
        return NULL;
    switch (app->platform.manager) {
    case PL_YARN:
        return "set spark.shuffle.service.enabled=true, with the shuffle service in each NodeManager";
    case PL_STANDALONE:
        return "set spark.shuffle.service.enabled=true, on the workers too";
    case PL_KUBERNETES:
        return is_on(app, "spark.decommission.enabled") || !pl_app_spark_at_least(app, 3, 1)
                   ? NULL
                   : "set spark.decommission.enabled=true, spark.storage.decommission.enabled=true and "
                     "spark.storage.decommission.shuffleBlocks.enabled=true, which move them when a pod is deleted";
    default:
        return NULL;
    }
}

const char *pl_advise_steady_nodes(const pl_app *app) {
    switch (app->platform.vendor) {
    case PL_DATABRICKS:
    case PL_EMR:
        return "run more of the cluster on on-demand instances in place of spot instances";
    case PL_DATAPROC:
        return "run more of the cluster on primary or non-preemptible workers";
    default:
        return app->platform.manager == PL_YARN ? "run the application in a queue whose containers are not preempted"
                                                : "run the executors on nodes that are not preempted";
    }
}

const char *pl_advise_releasing_executors(const pl_app *app) {
    // Databricks scales whole clusters itself, and Spark refuses a barrier stage under dynamic allocation.
    if (is_databricks(app))
        return "turn on the cluster's autoscaling, or lower its minimum number of workers";
    if (app->platform.has_barrier_stages)
        return "call spark.stop() before the driver's own work, or run that work as another job";
    if (is_on(app, "spark.dynamicAllocation.enabled")) {
        if (pl_app_setting_number(app, NULL, "spark.dynamicAllocation.minExecutors", 0) > 0)
            return "set spark.dynamicAllocation.minExecutors=0";
        if (app->caches.count && !pl_app_setting(app, NULL, "spark.dynamicAllocation.cachedExecutorIdleTimeout"))
            return "set spark.dynamicAllocation.cachedExecutorIdleTimeout=5min, as an executor with cached blocks is "
                   "otherwise kept for ever";
        if (!is_on(app, "spark.shuffle.service.enabled") &&
            !pl_app_setting(app, NULL, "spark.dynamicAllocation.shuffleTracking.timeout"))
            return "set spark.dynamicAllocation.shuffleTracking.timeout=5min, as an executor with shuffle files is "
                   "otherwise kept for ever";
        return "lower spark.dynamicAllocation.executorIdleTimeout or spark.dynamicAllocation.maxExecutors";
    }
    // Shuffle tracking came in Spark 3.0, and is on by default from 3.4.
    if (is_on(app, "spark.shuffle.service.enabled") || pl_app_spark_at_least(app, 3, 4))
        return "set spark.dynamicAllocation.enabled=true";
    return pl_app_spark_at_least(app, 3, 0)
               ? "set spark.dynamicAllocation.enabled=true and spark.dynamicAllocation.shuffleTracking.enabled=true"
               : "call spark.stop() before the driver's own work";
}

const char *pl_advise_committer(const pl_app *app, const pl_query *query) {
    const char *committer = pl_app_setting(app, query, "spark.hadoop.fs.s3a.committer.name");
    if (app->platform.vendor != PL_NO_VENDOR || !pl_str_starts(pl_str_of(query->target), "s3a://") ||
        (committer && strcmp(committer, "file") != 0))
        return NULL;
    return "S3 renames a file by copying it, so use the S3A magic committer of the spark-hadoop-cloud module "
           "(spark.hadoop.fs.s3a.committer.name=magic)";
}
