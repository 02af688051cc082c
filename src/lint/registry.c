#include "lint/registry.h"

#include "base/nearest.h"
#include "base/text.h"
#include "base/units.h"

pl_settings pl_default_settings(const pl_registry *registry) {
    return (pl_settings){registry, pl_every_rule(), 10 * PL_MIB};
}

const pl_rule *pl_rule_named(const pl_registry *registry, pl_str name) {
    for (size_t i = 0; i < registry->count; i++)
        if (pl_str_is(name, registry->rules[i].name))
            return &registry->rules[i];
    return NULL;
}

const char *pl_unknown_rule(pl_arena *arena, const pl_registry *registry, pl_str name) {
    pl_nearest nearest = {name};
    for (size_t i = 0; i < registry->count; i++)
        pl_nearest_offer(&nearest, registry->rules[i].name);
    return pl_format(arena, "unknown rule '%s'; did you mean '%s'?", pl_shorten(arena, name, 60), nearest.best);
}

const char *pl_parse_rules(pl_arena *arena, const pl_registry *registry, pl_str list, pl_rule_set *set) {
    bool has_name = false;
    while (list.len) {
        pl_str name = pl_str_trim(pl_str_split(&list, ','));
        const pl_rule *rule = pl_rule_named(registry, name);
        if (rule)
            pl_rules_add(set, rule->number);
        else if (pl_str_equal_nocase(name, pl_str_of("all")))
            *set = pl_every_rule();
        else if (name.len)
            return pl_unknown_rule(arena, registry, name);
        has_name |= name.len > 0;
    }
    return has_name ? NULL : "no rule is named; `planlint rules` lists them";
}

pl_rule_set pl_rules_needing_real_data(const pl_registry *registry) {
    pl_rule_set rules = {0};
    for (size_t i = 0; i < registry->count; i++) {
        const pl_check *check = registry->rules[i].check;
        if (check->judges_amounts || !(check->visit || check->finish || check->judges_code))
            pl_rules_add(&rules, i);
    }
    return rules;
}
