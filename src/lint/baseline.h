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

// Takes the accepted findings out of `results` and counts them. A fault that has gained places or severity stays.
void pl_baseline_hide(const pl_accepted_list *accepted, pl_results *results);

// The entries that would hide all of `results`. They live in its arena.
pl_accepted_list pl_baseline_accept(const pl_results *results);

// The rules whose silence in `results` shows that their faults are gone.
pl_rule_set pl_baseline_judged(const pl_settings *settings, const pl_results *results);

#endif
