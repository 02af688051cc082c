// The applications that a History Server or a folder holds. Strings are as in application.h.
#ifndef PL_APP_LISTING_H
#define PL_APP_LISTING_H

#include "base/str.h"
#include "base/vec.h"

// One attempt of an application.
typedef struct pl_listed {
    const char *input;        // what to give planlint for it
    const char *id, *attempt; // the attempt is empty unless the cluster manager numbers them
    const char *name, *user, *spark_version;
    int64_t start, duration_ms; // 0 when unknown
    bool is_completed;
    bool has_failed; // a History Server does not say
} pl_listed;
typedef PL_VEC(pl_listed) pl_listing;

#endif
