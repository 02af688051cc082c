// What to do about each kind of error.
#ifndef PL_FIX_FAILURES_H
#define PL_FIX_FAILURES_H

#include "app/application.h"
#include "app/errors.h"

// Either may be NULL.
typedef struct pl_remedy {
    const char *likely_cause, *fix;
} pl_remedy;

pl_remedy pl_remedy_for(pl_arena *arena, const pl_app *app, pl_error_kind kind);

#endif
