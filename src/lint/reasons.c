#include "lint/reasons.h"

#include "base/hash.h"
#include "base/text.h"
#include "base/units.h"

enum {
    MAX_FOR_A_RULE = 8
};

typedef struct group {
    size_t entry; // in the results
    size_t count;
    bool is_overflow; // it takes all of a rule's reasons after the first few
} group;

struct pl_reasons {
    pl_map by_reason, by_rule;
    PL_VEC(group *) groups;
};

static uint64_t rule_key(const pl_unchecked *entry) {
    return pl_hash_int(entry->rule ? entry->rule->number + 1 : 0, entry->is_damage);
}

static group *add_group(pl_reasons *reasons, pl_results *results, const pl_unchecked *entry, const pl_query *query) {
    pl_arena *arena = results->arena;
    void **slot = pl_map_slot(arena, &reasons->by_rule, rule_key(entry));
    PL_VEC(group *) *of_rule = *slot = *slot ? *slot : pl_alloc(arena, 1, sizeof *of_rule);
    if (of_rule->count > MAX_FOR_A_RULE)
        return PL_LAST(*of_rule);
    group *added = PL_NEW(arena, group);
    *added = (group){results->unchecked.count, .is_overflow = of_rule->count == MAX_FOR_A_RULE};
    PL_PUSH(arena, *of_rule, added);
    PL_PUSH(arena, reasons->groups, added);
    pl_results_add_unchecked(results, entry->rule, PL_NOWHERE,
                             query ? pl_format(arena, "query %lld: %s", (long long)query->id, entry->reason)
                                   : pl_str_copy(arena, pl_str_of(entry->reason)),
                             entry->is_damage);
    return added;
}

// Reasons that differ only in their numbers are the same.
static void keep_logged(pl_reasons *reasons, pl_results *results, const pl_lint *lint, const pl_unchecked *entry) {
    uint64_t key = pl_hash_str(rule_key(entry), pl_without_digits(lint->arena, pl_str_of(entry->reason)));
    group *same = pl_map_get(&reasons->by_reason, key);
    if (!same) {
        same = add_group(reasons, results, entry, lint->query);
        if (!same->is_overflow)
            *pl_map_slot(results->arena, &reasons->by_reason, key) = same;
    }
    same->count++;
}

// Nothing is lost in a query that ran no stage, and for one that the end of the log cut off, that is the whole reason.
static bool is_worth_saying(const pl_query *query, const pl_unchecked *entry) {
    return !(entry->is_damage && entry->rule) &&
           (!query || (query->stages.count && !query->is_internal && query->outcome != PL_UNFINISHED));
}

void pl_keep_reasons(pl_reasons **reasons, pl_results *results, const pl_lint *lint) {
    PL_EACH (i, lint->results->unchecked) {
        pl_unchecked entry = lint->results->unchecked.items[i];
        entry.plan = results->plans;
        if (!lint->app->is_logged) {
            PL_PUSH(results->arena, results->unchecked, entry);
        } else if (is_worth_saying(lint->query, &entry)) {
            *reasons = *reasons ? *reasons : PL_NEW(results->arena, pl_reasons);
            keep_logged(*reasons, results, lint, &entry);
        }
    }
}

void pl_count_reasons(const pl_reasons *reasons, pl_results *results) {
    for (size_t i = 0; reasons && i < reasons->groups.count; i++) {
        const group *each = reasons->groups.items[i];
        pl_unchecked *entry = &results->unchecked.items[each->entry];
        if (each->count > 1)
            entry->reason = pl_format(results->arena, "%s (and %s more %s)", entry->reason,
                                      pl_format_count(results->arena, (double)each->count - 1),
                                      each->is_overflow ? "for other reasons" : "like it");
    }
}
