// One input, after loading.
#ifndef PL_LOAD_CHECKED_H
#define PL_LOAD_CHECKED_H

#include "app/listing.h"
#include "input/source.h"
#include "lint/rule.h"

// Of an event log, for a format that draws them.
typedef enum pl_plans_kept {
    PL_KEEPS_NO_PLANS,
    PL_KEEPS_TELLING_PLANS, // see telling_plans.h
    PL_KEEPS_ALL_PLANS,
} pl_plans_kept;

typedef struct pl_checked {
    pl_arena *arena;
    const char *path;            // as the user gave it; NULL for a fault of the whole command
    pl_source *source;           // of plan text; NULL when it could not be read
    const pl_document *document; // its plans; of an event log only those that were kept
    const pl_settings *settings;
    pl_results *results;
    const pl_app *app;         // of an event log
    size_t number;             // its place among the inputs
    const pl_listing *listing; // of a History Server
} pl_checked;

// With empty results.
pl_checked *pl_new_checked(pl_arena *arena, const char *path, const pl_settings *settings);

#endif
