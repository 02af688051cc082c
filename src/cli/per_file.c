#include "cli/per_file.h"

#include <fnmatch.h>

#include "base/path.h"
#include "lint/registry.h"

enum {
    MAX_SPELLINGS = 64
};

typedef struct pl_file_rule {
    const char *folder;
    PL_VEC(const char *) patterns; // for fnmatch
    bool is_name;                  // it has no folder in it, so it matches at any depth
    bool is_negated;
    pl_rule_set rules;
} pl_file_rule;

// Without FNM_PATHNAME a star crosses slashes, so all that "**/" adds is that it can stand for nothing.
static bool spell_out(pl_arena *arena, pl_str glob, pl_file_rule *rule) {
    PL_PUSH(arena, rule->patterns, "");
    while (glob.len && rule->patterns.count <= MAX_SPELLINGS) {
        pl_str piece = pl_str_before(glob, "**/");
        glob = pl_str_drop(glob, piece.len);
        bool has_stars = pl_str_eat(&glob, "**/");
        for (size_t i = 0, count = rule->patterns.count; i < count; i++) {
            const char *start = pl_format(arena, "%s%.*s", rule->patterns.items[i], PL_STR_ARG(piece));
            rule->patterns.items[i] = start;
            if (has_stars)
                PL_PUSH(arena, rule->patterns, pl_format(arena, "%s*/", start));
        }
    }
    return rule->patterns.count <= MAX_SPELLINGS;
}

const char *pl_set_per_file_ignore(pl_request *request, const char *value) {
    pl_str all = pl_str_of(value), rules = pl_str_after_last(all, ':');
    pl_str glob = pl_str_trim(pl_str_take(all, rules.len < all.len ? all.len - rules.len - 1 : 0));
    pl_file_rule *rule = PL_NEW(request->arena, pl_file_rule);
    rule->folder = request->folder;
    rule->is_negated = pl_str_eat(&glob, "!");
    glob.len -= pl_str_ends(glob, "/");
    rule->is_name = !pl_str_has(glob, "/");
    pl_str_eat(&glob, "./");
    if (!glob.len)
        return pl_format(request->arena, "expected GLOB: RULES, such as legacy/*.plan: missed-broadcast, not '%s'",
                         value);
    if (!spell_out(request->arena, glob, rule))
        return "a glob can hold '**/' at most 6 times";
    PL_PUSH(request->arena, request->file_rules, rule);
    return pl_parse_rules(request->arena, request->settings.registry, rules, &rule->rules);
}

static bool matches(const pl_file_rule *rule, const char *absolute, const char *relative) {
    PL_EACH (i, rule->patterns) {
        const char *pattern = rule->patterns.items[i];
        for (const char *rest = pattern[0] == '/' ? absolute : relative; rest;) {
            if (fnmatch(pattern, rest, FNM_LEADING_DIR) == 0)
                return true;
            const char *slash = rule->is_name ? strchr(rest, '/') : NULL;
            rest = slash ? slash + 1 : NULL;
        }
    }
    return false;
}

pl_rule_set pl_ignored_for(pl_arena *scratch, const pl_request *options, const char *path) {
    pl_rule_set ignored = {0};
    const char *folder = NULL, *relative = NULL;
    PL_EACH (i, options->file_rules) {
        const pl_file_rule *rule = options->file_rules.items[i];
        if (!relative || rule->folder != folder) {
            folder = rule->folder;
            relative = pl_path_relative(scratch, folder, path);
        }
        if (matches(rule, path, relative) != rule->is_negated)
            ignored = pl_rules_union(ignored, rule->rules);
    }
    return ignored;
}
