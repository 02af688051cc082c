// Cuts the plans of the corpus off. PLANLINT_EVERY_CUT=1 tries every byte instead of a seeded sample.
#include "tests/unit/unit.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

#include "lint/registry.h"
#include "load/load.h"
#include "rules/registry.h"

enum {
    MAX_BYTES = 1 << 20,
    CUTS_A_PLAN = 40
};

// The rules that fire. The copy lets AddressSanitizer see a read past the cut.
static pl_rule_set fired(pl_arena *scratch, pl_str text) {
    pl_settings settings = pl_default_settings(&pl_all_rules);
    pl_rule_set rules = {0};
    pl_arena_reset(scratch);
    pl_memory_reader memory = pl_read_memory(text);
    const pl_results *results =
        pl_load(scratch, "cut", &memory.reader, &(pl_load_options){&settings, .lints = true})->results;
    PL_EACH (i, results->findings)
        pl_rules_add(&rules, results->findings.items[i]->rule->number);
    return rules;
}

TEST(a_cut_never_makes_a_silent_rule_fire) {
    glob_t plans;
    assert_int_equal(glob(PL_CORPUS "/plans/*/*.txt", 0, NULL, &plans), 0);
    pl_arena scratch = {0};
    char *bytes = pl_alloc_bytes(arena, MAX_BYTES);
    uint64_t seed = 1;
    size_t faults = 0;
    bool every = getenv("PLANLINT_EVERY_CUT") != NULL;
    for (size_t i = 0; i < plans.gl_pathc; i++) {
        FILE *file = fopen(plans.gl_pathv[i], "rb");
        assert_non_null(file);
        pl_str text = {bytes, fread(bytes, 1, MAX_BYTES, file)};
        assert_int_equal(fclose(file), 0);
        pl_rule_set whole = fired(&scratch, text);
        for (size_t cut = 0; cut < (every ? text.len : CUTS_A_PLAN); cut++) {
            size_t length = every ? cut : random_below(&seed, text.len);
            pl_rule_set added = pl_rules_except(fired(&scratch, pl_str_take(text, length)), whole);
            if (!pl_rules_are_empty(added)) {
                print_error("%s cut to %zu bytes gains a finding\n", plans.gl_pathv[i], length);
                faults++;
                break;
            }
        }
    }
    globfree(&plans);
    pl_arena_free(&scratch);
    assert_int_equal(faults, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_cut_never_makes_a_silent_rule_fire)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
