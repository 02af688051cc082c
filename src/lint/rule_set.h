// A set of rules, by their places in the registry. A zeroed set is empty. The build sizes it for the rules it lists.
#ifndef PL_LINT_RULE_SET_H
#define PL_LINT_RULE_SET_H

#include "base/str.h"

typedef struct pl_rule_set {
    uint64_t words[PL_RULE_SET_WORDS];
} pl_rule_set;

static inline bool pl_rules_have(pl_rule_set set, size_t rule) {
    return set.words[rule / 64] >> rule % 64 & 1;
}

static inline void pl_rules_add(pl_rule_set *set, size_t rule) {
    set->words[rule / 64] |= UINT64_C(1) << rule % 64;
}

static inline pl_rule_set pl_rules_union(pl_rule_set set, pl_rule_set more) {
    for (size_t i = 0; i < PL_RULE_SET_WORDS; i++)
        set.words[i] |= more.words[i];
    return set;
}

static inline pl_rule_set pl_rules_except(pl_rule_set set, pl_rule_set unwanted) {
    for (size_t i = 0; i < PL_RULE_SET_WORDS; i++)
        set.words[i] &= ~unwanted.words[i];
    return set;
}

static inline pl_rule_set pl_every_rule(void) {
    pl_rule_set set;
    memset(&set, 0xFF, sizeof set);
    return set;
}

static inline bool pl_rules_equal(pl_rule_set a, pl_rule_set b) {
    return memcmp(&a, &b, sizeof a) == 0;
}

static inline bool pl_rules_are_empty(pl_rule_set set) {
    return pl_rules_equal(set, (pl_rule_set){0});
}

#endif
