#include "app/platform.h"

#include "base/buf.h"

static pl_cluster_manager manager_of(pl_str master) {
    if (pl_str_is(master, "local") || pl_str_starts(master, "local["))
        return PL_LOCAL;
    if (pl_str_starts(master, "spark://") || pl_str_starts(master, "local-cluster["))
        return PL_STANDALONE;
    return pl_str_starts(master, "yarn")     ? PL_YARN
           : pl_str_starts(master, "k8s://") ? PL_KUBERNETES
                                             : PL_UNKNOWN_MANAGER;
}

// "pyspark-shell" is none of them: a script that sets no name gets it too.
static bool is_interactive_name(pl_str name) {
    static const char *const STARTS[] = {
        "Spark shell", "PySparkShell", "livy-session-", "Zeppelin", "Thrift JDBC/ODBC Server", "Spark Connect server"};
    for (size_t i = 0; i < PL_COUNT(STARTS); i++)
        if (pl_str_starts(name, STARTS[i]))
            return true;
    return false;
}

void pl_platform_note(pl_platform *platform, pl_str name, pl_str value) {
    if (pl_str_is(name, "spark.master"))
        platform->manager = manager_of(value);
    else if (pl_str_is(name, "spark.app.name"))
        platform->is_interactive |= is_interactive_name(value);
    else if (pl_str_is(name, "spark.plugins"))
        platform->uses_rapids = pl_str_has(value, "com.nvidia.spark.SQLPlugin");
    else if (pl_str_starts(name, "spark.emr") || pl_str_starts(name, "spark.sql.emr."))
        platform->vendor = PL_EMR;
    else if (pl_str_starts(name, "spark.dataproc."))
        platform->vendor = PL_DATAPROC;
    else if (pl_str_is(name, "spark.databricks.clusterSource"))
        platform->is_interactive |= pl_str_is(value, "UI") || pl_str_is(value, "API"); // an all-purpose cluster
    // Delta's settings start with "spark.databricks." everywhere, so only these tell.
    else if (pl_str_starts(name, "spark.databricks.clusterUsageTags."))
        platform->vendor = PL_DATABRICKS;
}

const char *pl_platform_name(pl_arena *arena, const pl_platform *platform) {
    static const char *const MANAGERS[] = {NULL, "local mode", "a standalone cluster", "YARN", "Kubernetes"};
    static const char *const VENDORS[] = {NULL, "Databricks", "EMR", "Dataproc"};
    const char *vendor = VENDORS[platform->vendor], *manager = MANAGERS[platform->manager];
    if (platform->manager >= PL_YARN && vendor)
        return pl_format(arena, "%s on %s", vendor, manager);
    return vendor ? vendor : manager;
}
