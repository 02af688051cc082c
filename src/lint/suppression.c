#include "lint/suppression.h"

#include "base/buf.h"
#include "lint/registry.h"

const char *pl_read_ignore_comment(pl_arena *arena, const pl_registry *registry, pl_str comment, pl_rule_set *rules) {
    pl_str list = pl_str_before(comment, "#");
    if (pl_str_eat(&list, "ignore ") || pl_str_eat(&list, "ignore\t") || pl_str_eat(&list, "ignore="))
        return pl_parse_rules(arena, registry, list, rules);
    return "write this comment as \"# planlint: ignore RULE[,RULE]\"";
}

pl_rule_set pl_suppressed_rules(const pl_registry *registry, const pl_plan *plan, pl_results *results) {
    pl_rule_set rules = {0};
    PL_EACH (i, plan->ignores) {
        const char *error =
            pl_read_ignore_comment(results->arena, registry, pl_str_of(plan->ignores.items[i].message), &rules);
        if (error)
            pl_results_add_error(results, plan->ignores.items[i].offset, error);
    }
    return rules;
}

void pl_report_idle_suppressions(const pl_registry *registry, const pl_plan *plan, pl_rule_set idle,
                                 pl_results *results) {
    // The part that is missing from a damaged plan may be what the comment is for.
    for (size_t i = 0; i < plan->ignores.count && !plan->damage.count; i++) {
        const pl_remark *comment = &plan->ignores.items[i];
        pl_rule_set named = {0};
        if (pl_read_ignore_comment(results->arena, registry, pl_str_of(comment->message), &named))
            continue;
        bool names_all = pl_rules_equal(named, pl_every_rule());
        if (names_all && pl_rules_equal(idle, named))
            pl_results_add_note(results, comment->offset, "this comment silences nothing; remove it");
        for (size_t rule = 0; rule < registry->count && !names_all; rule++)
            if (pl_rules_have(named, rule) && pl_rules_have(idle, rule))
                pl_results_add_note(results, comment->offset,
                                    pl_format(results->arena, "this plan has no %s finding to silence; remove it here",
                                              registry->rules[rule].name));
    }
}
