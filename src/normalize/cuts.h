// A one-line scan cuts its values at 100 characters, so how much shows depends on how long the ids happen to be.
#ifndef PL_NORMALIZE_CUTS_H
#define PL_NORMALIZE_CUTS_H

#include "plan/volatile.h"

// Adds a PL_CUT_END wherever another run could have cut a value of `text` short.
void pl_add_cuts(pl_arena *arena, pl_str text, pl_volatiles *volatiles);

#endif
