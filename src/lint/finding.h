// What linting one input produces.
#ifndef PL_LINT_FINDING_H
#define PL_LINT_FINDING_H

#include "base/map.h"
#include "fix/fix.h"
#include "lint/rule_set.h"
#include "plan/plan.h"

typedef enum pl_severity {
    PL_INFO,
    PL_WARNING,
    PL_ERROR,
    PL_SEVERITY_COUNT
} pl_severity;

// What becomes of a finding in an event log when little of the run's time is at stake.
typedef enum pl_if_slight {
    PL_SLIGHT_IS_INFO,
    PL_SLIGHT_IS_DROPPED,
    PL_SLIGHT_IS_KEPT,
} pl_if_slight;

// What can go wrong in a stage and bring other trouble with it. One only ever causes those after it.
typedef enum pl_trouble {
    PL_TROUBLE_EXPLOSION = 1 << 0,
    PL_TROUBLE_SKEW = 1 << 1,
    PL_TROUBLE_SMALL_FILES = 1 << 2,
    PL_TROUBLE_TINY_TASKS = 1 << 3,
    PL_TROUBLE_SPILL = 1 << 4,
} pl_trouble;

// An operator, with a few words that are shown under it.
typedef struct pl_mark {
    pl_op *op;
    const char *label; // may be NULL
} pl_mark;

// Its texts hold the user's names as they are: escape them for output.
typedef struct pl_finding {
    const struct pl_rule *rule;
    pl_severity severity;

    // It concerns an operator, a stage, or both.
    pl_mark at;
    PL_VEC(pl_mark) related;
    const struct pl_stage *stage;
    const struct pl_query *query;

    const char *message;      // one line: what is wrong
    const char *cost;         // the numbers behind it; may be NULL
    const char *likely_cause; // a guess, which the input does not prove; may be NULL
    pl_fix fix;
    const char *gain; // may be NULL

    // What it is about, without ids, sizes or wording. Findings of one rule with the same identity fold into one, and
    // the fingerprint is made from it, so changing how a rule spells it invalidates users' baselines.
    const char *identity;
    size_t occurrences;          // how many folded into it, counting itself
    size_t accepted_occurrences; // how many of them a baseline has
    uint64_t fingerprint;

    const pl_op *cause;                   // it folds under another rule's finding at this operator, if there is one
    struct pl_finding *folded_into;       // then only machine formats list it by itself
    PL_VEC(struct pl_finding *) symptoms; // the other way

    double bytes, task_ms; // at stake, for ranking; 0 when unknown
    size_t order;          // of discovery

    // In an event log.
    double wall_ms;  // that the run would gain, where that is more telling than task time
    double floor_ms; // of task time, below which it is slight however short the run; 0 for the usual floor
    pl_if_slight if_slight;
    unsigned is, follows; // pl_trouble: it folds under a finding in its stage that is what it follows
} pl_finding;
typedef PL_VEC(pl_finding *) pl_findings;

// Something that could not be judged.
typedef struct pl_unchecked {
    const struct pl_rule *rule; // NULL when it concerns every rule
    size_t offset;              // in the plan text, or PL_NOWHERE
    const char *reason;
    size_t plan;    // which of the input's plans, from 1
    bool is_damage; // the input is at fault, which fails --strict
    bool is_note;   // nothing went unchecked, but a comment or a setting had no effect
} pl_unchecked;

typedef struct pl_results {
    pl_arena *arena;
    pl_findings findings; // the worst first, once finished
    PL_VEC(pl_unchecked) unchecked;
    pl_remarks errors;
    size_t plans, operators;
    size_t logs, stages;
    bool *matched_tables; // for each of the settings' table sizes, whether it named a scan; may be NULL
    pl_map fingerprints;
    pl_rule_set silenced; // the rules that a comment switched off
    size_t hidden;        // findings that a baseline took out
} pl_results;

const char *pl_severity_name(pl_severity severity);

// For the finding that has `earlier` ones with its rule and identity in the same input.
uint64_t pl_fingerprint(const pl_finding *finding, size_t earlier);
// 16 hex digits.
const char *pl_fingerprint_text(pl_arena *arena, const pl_finding *finding);

// `rule` may be NULL.
void pl_results_add_unchecked(pl_results *results, const struct pl_rule *rule, size_t offset, const char *reason,
                              bool is_damage);
void pl_results_add_note(pl_results *results, size_t offset, const char *text);
void pl_results_add_error(pl_results *results, size_t offset, const char *message);

// Gives the finding a fingerprint that no earlier one has, and adds it.
void pl_results_add(pl_results *results, pl_finding *finding);

// Puts the worst first.
void pl_results_sort(pl_results *results);

#endif
