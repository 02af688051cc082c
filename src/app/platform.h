// Where an application ran, which decides what advice can work there.
#ifndef PL_APP_PLATFORM_H
#define PL_APP_PLATFORM_H

#include "base/str.h"

typedef enum pl_cluster_manager {
    PL_UNKNOWN_MANAGER,
    PL_LOCAL,
    PL_STANDALONE,
    PL_YARN,
    PL_KUBERNETES,
} pl_cluster_manager;

typedef enum pl_vendor {
    PL_NO_VENDOR,
    PL_DATABRICKS,
    PL_EMR,
    PL_DATAPROC,
} pl_vendor;

typedef struct pl_platform {
    pl_cluster_manager manager;
    pl_vendor vendor;
    bool is_interactive; // a shell, a notebook or a server, which waits for people by design
    bool uses_rapids;
    bool has_barrier_stages;
} pl_platform;

// Takes what one of the application's Spark properties tells.
void pl_platform_note(pl_platform *platform, pl_str name, pl_str value);

// "EMR on YARN", "Databricks" or "local mode"; NULL when unknown.
const char *pl_platform_name(pl_arena *arena, const pl_platform *platform);

#endif
