#include "lint/baseline.h"

// A fingerprint also tells the plans of a file apart by their order, which an edit can change. This does not.
static uint64_t first_fingerprint(const pl_finding *finding) {
    return pl_finding_fingerprint(finding, 0);
}

// The findings in the order of the text, so that a fault that has spread is reported in the later plan.
static pl_finding **in_order_found(const pl_results *results, size_t *count) {
    *count = 0;
    PL_EACH (i, results->findings)
        if (results->findings.items[i]->order >= *count)
            *count = results->findings.items[i]->order + 1;
    pl_finding **ordered = PL_NEW_ARRAY(results->arena, pl_finding *, *count);
    PL_EACH (i, results->findings)
        ordered[results->findings.items[i]->order] = results->findings.items[i];
    return ordered;
}

// A line of the user's program counts once, however many queries pass through it.
static size_t weight_of(const pl_finding *finding) {
    return finding->source.key ? 1 : finding->occurrences;
}

static void spend(pl_accepted *entry, pl_finding *finding) {
    if (!entry || finding->severity > entry->severity)
        return;
    size_t wanted = weight_of(finding) - finding->accepted_occurrences;
    size_t spent = wanted < entry->occurrences ? wanted : entry->occurrences;
    finding->accepted_occurrences += spent;
    entry->occurrences -= spent;
}

void pl_baseline_hide(const pl_accepted_list *accepted, pl_results *results) {
    if (!accepted->count)
        return;
    pl_map unspent = {0};
    pl_accepted *copies = PL_NEW_ARRAY(results->arena, pl_accepted, accepted->count);
    PL_EACH (i, *accepted) {
        copies[i] = accepted->items[i];
        const uint64_t *masked = copies[i].is_version_1 ? pl_map_get(&results->unmasked, copies[i].fingerprint) : NULL;
        void **slot = pl_map_slot(results->arena, &unspent, masked ? *masked : pl_accepted_key(&copies[i]));
        const pl_accepted *other = masked ? *slot : NULL; // it differed only in a secret
        copies[i].occurrences += other ? other->occurrences : 0;
        *slot = &copies[i];
    }
    size_t count;
    pl_finding **ordered = in_order_found(results, &count);
    for (size_t i = 0; i < count; i++) {
        pl_finding *finding = ordered[i];
        if (finding) {
            spend(pl_map_get(&unspent, finding->fault), finding);
            spend(pl_map_get(&unspent, first_fingerprint(finding)), finding);
        }
    }
    PL_EACH (i, results->findings) {
        pl_finding *finding = results->findings.items[i];
        if (finding->accepted_occurrences == weight_of(finding)) {
            results->hidden += !finding->folded_into;
            finding->occurrences = 0;
        }
    }
    pl_results_sweep(results);
}

pl_accepted_list pl_baseline_accept(const pl_results *results) {
    // It has room for all from the start, as the map points into it.
    pl_accepted_list list = {PL_NEW_ARRAY(results->arena, pl_accepted, results->findings.count), 0,
                             results->findings.count};
    pl_map entries = {0};
    PL_EACH (i, results->findings) {
        const pl_finding *finding = results->findings.items[i];
        void **slot = pl_map_slot(results->arena, &entries, finding->fault);
        if (!*slot) {
            *slot = &list.items[list.count];
            list.items[list.count++] = (pl_accepted){finding->rule->name, finding->fault, first_fingerprint(finding),
                                                     .message = finding->message};
        }
        pl_accepted *entry = *slot;
        entry->occurrences += weight_of(finding);
        entry->severity = finding->severity > entry->severity ? finding->severity : entry->severity;
    }
    return list;
}

pl_rule_set pl_baseline_judged(const pl_settings *settings, const pl_results *results) {
    pl_rule_set unjudged = results->silenced;
    PL_EACH (i, results->unchecked) {
        const pl_unchecked *entry = &results->unchecked.items[i];
        if (entry->is_damage)
            return (pl_rule_set){0};
        if (entry->rule)
            pl_rules_add(&unjudged, entry->rule->number);
    }
    return pl_rules_except(settings->enabled, unjudged);
}
