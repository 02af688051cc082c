// Findings that a team has accepted for now, and hiding them.
#ifndef PL_LINT_BASELINE_H
#define PL_LINT_BASELINE_H

#include "lint/rule.h"

// One fault of one file.
typedef struct pl_accepted {
    const char *rule;     // a later release may have written a name that this one lacks
    uint64_t fault;       // see lint/fault.h
    uint64_t fingerprint; // of the file's first finding with its identity
    size_t occurrences;   // in all of the file's plans
    pl_severity severity; // the worst of them
    const char *message;  // only for people who read the baseline
    bool is_version_1;    // it was stored with a fingerprint, and has no fault
} pl_accepted;
typedef PL_VEC(pl_accepted) pl_accepted_list;

static inline uint64_t pl_accepted_key(const pl_accepted *entry) {
    return entry->is_version_1 ? entry->fingerprint : entry->fault;
}

// How much of each accepted fault is left to hide. The parts of one text draw on one allowance.
typedef struct pl_allowance {
    pl_arena *arena;
    pl_accepted_list entries;
    pl_map by_key;
} pl_allowance;

pl_allowance pl_allowance_of(pl_arena *arena, const pl_accepted_list *accepted);

// Takes the accepted findings out of `results` and counts them. A fault that has gained places or severity stays.
void pl_baseline_hide(pl_allowance *allowance, pl_results *results);

// The entries that would hide all the results seen so far. Start with `pl_acceptance acceptance = {arena};`.
typedef struct pl_acceptance {
    pl_arena *arena;
    pl_accepted_list entries;
    pl_map places; // from a fault to the index of its entry
} pl_acceptance;

void pl_baseline_accept(pl_acceptance *acceptance, const pl_results *results);

// Those of `rules` whose silence in `results` shows that their faults are gone.
pl_rule_set pl_baseline_judged(pl_rule_set rules, const pl_results *results);

#endif
