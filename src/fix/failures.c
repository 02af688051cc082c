#include "fix/failures.h"

#include "base/buf.h"
#include "fix/tuning.h"

static const char *advise_memory(pl_arena *arena, const pl_app *app) {
    return pl_format(arena, "give the stage more and smaller partitions, or %s", pl_advise_larger_heap(arena, app));
}

static const char *advise_disks(const pl_app *app) {
    // The cluster manager overrides spark.local.dir.
    if (app->platform.vendor != PL_NO_VENDOR || app->platform.manager == PL_YARN)
        return "give the nodes larger local disks, or shuffle and spill less";
    if (app->platform.manager == PL_KUBERNETES)
        return "mount a larger volume whose name starts with spark-local-dir-, or shuffle and spill less";
    return "point SPARK_LOCAL_DIRS at larger disks, or shuffle and spill less";
}

pl_remedy pl_remedy_for(pl_arena *arena, const pl_app *app, pl_error_kind kind) {
    bool has_containers = app->platform.manager == PL_YARN || app->platform.manager == PL_KUBERNETES;
    switch (kind) {
    case PL_KILLED:
        return (pl_remedy){has_containers
                               ? "the executor passed its container's memory limit and was killed"
                               : "something sent the executor SIGKILL, as the kernel does when memory runs out",
                           pl_advise_process_memory(arena, app)};
    case PL_OVER_MEMORY_LIMIT:
        return (pl_remedy){NULL, pl_advise_process_memory(arena, app)};
    case PL_OUT_OF_HEAP:
        return (pl_remedy){NULL, advise_memory(arena, app)};
    case PL_OUT_OF_GPU_MEMORY:
        return (pl_remedy){NULL, pl_advise_gpu_memory(arena, app)};
    case PL_NO_HEARTBEAT:
        return (pl_remedy){"the executor stalled, most often in garbage collection", advise_memory(arena, app)};
    case PL_PREEMPTED:
        return (pl_remedy){NULL, pl_advise_steady_nodes(app)};
    case PL_RESULT_TOO_LARGE:
        return (pl_remedy){NULL,
                           "write the result with .write in place of .collect(), or raise spark.driver.maxResultSize"};
    case PL_BROADCAST_FAILED:
        return (pl_remedy){NULL, "remove the broadcast hint, or lower spark.sql.autoBroadcastJoinThreshold"};
    case PL_DISK_FULL:
        return (pl_remedy){NULL, advise_disks(app)};
    case PL_FILES_CHANGED:
        return (pl_remedy){"the files changed after Spark had listed them",
                           "run REFRESH TABLE, and do not overwrite what the query reads"};
    case PL_TARGET_EXISTS:
        return (pl_remedy){NULL, "write to a new path; or, if what is there may be deleted, add .mode(\"overwrite\")"};
    case PL_PYTHON_CRASHED:
        return (pl_remedy){
            "a Python worker crashed or ran out of memory",
            pl_app_spark_at_least(app, 3, 2) &&
                    !pl_app_setting_is(app, NULL, "spark.python.worker.faulthandler.enabled", "true")
                ? "set spark.python.worker.faulthandler.enabled=true to see a crash; for memory, give the "
                  "stage more and smaller partitions"
                : "read the executor's stderr; for memory, give the stage more and smaller partitions"};
    case PL_OTHER_ERROR:
        break;
    }
    return (pl_remedy){0};
}
