#include "cli/snapshot.h"

#include <regex.h>

#include "cli/open.h"

static const char *compile(pl_arena *arena, regex_t *regex, const char *pattern) {
    int fault = regcomp(regex, pattern, REG_EXTENDED);
    if (!fault)
        return NULL;
    char reason[200];
    regerror(fault, regex, reason, sizeof reason);
    return pl_format(arena, "'%s' is no POSIX extended regular expression: %s", pattern, reason);
}

const char *pl_set_mask(pl_request *request, const char *pattern) {
    // glibc would take \d for the letter d, and hide nothing.
    for (const char *at = pattern; (at = strchr(at, '\\')) && at[1]; at += 2)
        if (at[1] == 'd')
            return "POSIX regular expressions have no \\d; write [0-9]";
    regex_t regex;
    const char *fault = compile(request->arena, &regex, pattern);
    if (fault)
        return fault;
    regfree(&regex);
    PL_PUSH(request->arena, request->masks, pattern);
    return NULL;
}

static void match_line(pl_arena *arena, const regex_t *regex, pl_str line, const char *copy, pl_masks *masks) {
    regmatch_t match;
    for (size_t at = 0; at < line.len && regexec(regex, copy + at, 1, &match, at ? REG_NOTBOL : 0) == 0;) {
        size_t length = (size_t)(match.rm_eo - match.rm_so);
        if (length)
            PL_PUSH(arena, *masks, (pl_volatile){PL_MASKED, {line.ptr + at + match.rm_so, length}});
        at += (size_t)match.rm_eo + !length;
    }
}

static void find_matches(pl_arena *arena, const char *pattern, pl_str text, pl_masks *masks) {
    regex_t regex;
    if (compile(arena, &regex, pattern))
        pl_arena_exhausted(arena); // it compiled when the option was read
    pl_buf copy = {.arena = arena};
    while (text.len) {
        pl_str line = pl_str_trim_end(pl_str_split(&text, '\n'));
        copy.len = 0;
        pl_buf_add(&copy, line);
        match_line(arena, &regex, line, pl_buf_text(&copy), masks);
    }
    regfree(&regex);
}

pl_checked *pl_load_snapshot(const pl_request *request, const char *path) {
    pl_input input = pl_named_input(request->arena, path);
    pl_checked *checked = pl_load_input(
        request->arena, request, &input,
        (pl_load_options){&request->settings,
                          .log_refusal = "an event log, where plan text is needed; `planlint compare` takes two logs"});
    if (!checked->results->errors.count && !checked->source)
        pl_results_add_error(
            checked->results, PL_NOWHERE,
            pl_format(request->arena, "`planlint %s` reads the text that df.explain() prints", request->command->name));
    return checked;
}

pl_masks pl_find_masks(const pl_request *request, pl_str text) {
    pl_masks matches = {0}, masks = {0};
    PL_EACH (i, request->masks)
        find_matches(request->arena, request->masks.items[i], text, &matches);
    pl_volatiles_merge(request->arena, &masks, &matches);
    return masks;
}
