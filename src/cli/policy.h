// Holds a batch of inputs to their configs: baselines, the exit status, and settings that had no effect.
#ifndef PL_CLI_POLICY_H
#define PL_CLI_POLICY_H

#include "cli/config.h"
#include "cli/printer.h"
#include "cli/walk.h"

typedef struct pl_policy {
    const pl_request *request;
    const pl_inputs *inputs;
    pl_configs *source;
    pl_config *configs;             // for each input
    const pl_baseline_file *target; // of --write-baseline, or NULL
    pl_baseline_updates updates;
    PL_VEC(struct pl_rc_use) uses; // by the number of the rc
    pl_map reported_faults;
    bool has_damage, has_findings; // that fail the run
} pl_policy;

// What the policy needs to know of one input. Start with `pl_verdict verdict = {arena};`.
typedef struct pl_verdict {
    pl_arena *arena;
    const char *member; // what an archive's member has after the archive's name, as "/a.plan"; else empty
    pl_allowance allowance;
    pl_acceptance found; // for --write-baseline
    pl_rule_set judged;
    bool *matched_tables;
} pl_verdict;

void pl_policy_begin(pl_policy *self, const pl_request *request, const pl_inputs *inputs);

// Hides what the input's baseline accepts. Runs in any thread. The parts of one text share one verdict.
void pl_policy_apply(const pl_policy *self, size_t index, const pl_checked *checked, pl_verdict *verdict);

// Says whether the input's config is broken, and prints each such fault once.
bool pl_policy_refuses(pl_policy *self, pl_printer *printer, size_t index);

void pl_policy_count(pl_policy *self, size_t index, const pl_verdict *verdict, const pl_totals *totals);

// Writes the baseline, if asked to, and returns the exit status.
int pl_policy_end(pl_policy *self, pl_printer *printer);

#endif
