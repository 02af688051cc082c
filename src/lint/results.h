// What linting one input produces.
#ifndef PL_LINT_RESULTS_H
#define PL_LINT_RESULTS_H

#include "base/map.h"
#include "lint/finding.h"
#include "lint/rule_set.h"

// Something that could not be judged.
typedef struct pl_unchecked {
    const struct pl_rule *rule; // NULL when it concerns every rule
    size_t offset;              // in the plan text, or PL_NOWHERE
    const char *reason;
    size_t plan;    // which of the input's plans, from 1
    bool is_damage; // the input is at fault, which fails --strict
    bool is_note;   // nothing went unchecked, but a comment or a setting had no effect
} pl_unchecked;

// A call of the user's program that some query has a use for.
typedef struct pl_needed_call {
    const pl_call *call, *action;
} pl_needed_call;

// Start with `pl_results results = {arena};`.
typedef struct pl_results {
    pl_arena *arena;
    pl_findings findings; // the worst first, once sorted
    PL_VEC(pl_unchecked) unchecked;
    pl_remarks errors;
    PL_VEC(pl_needed_call) needed_calls;
    size_t plans, operators;
    size_t logs, stages;
    bool *matched_tables; // for each of the settings' table sizes, whether it named a scan; may be NULL
    pl_map fingerprints;
    pl_map unmasked;      // from a finding's first fingerprint with its secrets to that (a uint64_t) with them masked
    pl_rule_set silenced; // the rules that a comment switched off
    size_t hidden;        // findings that a baseline took out
} pl_results;

// `rule` may be NULL.
void pl_results_add_unchecked(pl_results *results, const struct pl_rule *rule, size_t offset, const char *reason,
                              bool is_damage);
void pl_results_add_note(pl_results *results, size_t offset, const char *text);
void pl_results_add_error(pl_results *results, size_t offset, const char *message);

// Gives the finding a fingerprint that no earlier one has, and adds it.
void pl_results_add(pl_results *results, pl_finding *finding);

// Takes out the findings whose occurrences have been set to 0. Their symptoms then stand by themselves.
void pl_results_sweep(pl_results *results);

// Adds what a baseline and the exit status need of `more`. The two then share its findings.
void pl_results_include(pl_results *results, const pl_results *more, size_t table_sizes);

// Puts the worst first.
void pl_sort_findings(pl_findings *findings);

#endif
