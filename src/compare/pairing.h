// Which part of one run is which of another, across other ids, dates and lines.
#ifndef PL_COMPARE_PAIRING_H
#define PL_COMPARE_PAIRING_H

#include "compare/work.h"

// Sets the partners.
void pl_pair_parts(pl_arena *arena, const pl_run_parts *old, const pl_run_parts *new);

#endif
