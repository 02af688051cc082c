// A baseline of version 1 holds fingerprints of findings whose secrets were not masked, and must go on hiding them.
#ifndef PL_LOAD_UNMASKED_H
#define PL_LOAD_UNMASKED_H

#include "lint/rule.h"

// Adds to `results->unmasked` the fingerprints that the findings of `masked` have in `unmasked`, which may be empty.
void pl_note_unmasked_fingerprints(const pl_settings *settings, pl_str masked, pl_str unmasked, pl_results *results);

#endif
