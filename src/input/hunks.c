// A unified diff holds two versions of a plan in one tree. The new one is read.
#include "input/passes.h"
#include "input/scan.h"

// The lines at the start of `text` that have a diff's mark, or lost it as a trailing blank.
static pl_str marked_lines(pl_str text) {
    pl_str rest = text;
    while (rest.len && pl_is_one_of(rest.ptr[0], " +-\\\n"))
        pl_str_split(&rest, '\n');
    return pl_str_take(text, text.len - rest.len);
}

static bool is_added(pl_str line) {
    return pl_str_starts(line, "+") && !pl_str_starts(line, "+- "); // that is a branch, or else it lost its mark
}

static void keep_new_version(pl_edit *edit, pl_str hunk) {
    while (hunk.len) {
        pl_str line = pl_str_split(&hunk, '\n');
        if (pl_str_starts(line, "-") || pl_str_starts(line, "\\") || pl_str_starts(line, "+++ "))
            pl_edit_drop(edit, pl_str_between(line.ptr, hunk.ptr));
        else if (pl_str_starts(line, " ") || is_added(line))
            pl_edit_drop(edit, pl_str_take(line, 1));
    }
}

// The lines of a Markdown fence that `text` is the inside of; none if it has hunks of its own, or no changes.
static pl_str fenced_changes(pl_str text) {
    bool has_changes = false;
    pl_str rest = text;
    while (rest.len && !pl_str_starts(rest, "```") && !pl_str_starts(rest, "~~~")) {
        pl_str line = pl_str_split(&rest, '\n');
        if (pl_str_starts(line, "@@"))
            return pl_str_take(text, 0);
        has_changes |= is_added(line) || pl_str_starts(line, "-");
    }
    return pl_str_take(text, has_changes ? text.len - rest.len : 0);
}

static bool opens_diff_fence(pl_str line) {
    pl_str language = pl_str_trim(pl_skip_any(line, "`~"));
    return (pl_str_starts(line, "```") || pl_str_starts(line, "~~~")) &&
           (pl_str_equal_nocase(language, pl_str_of("diff")) || pl_str_is(language, "patch"));
}

// Applies the hunk that follows each line that starts with `mark`, if `hunk_after` finds one.
static bool apply(pl_source *source, char mark, pl_str (*hunk_after)(pl_str line, pl_str rest)) {
    pl_edit edit = pl_edit_start(source);
    pl_str text = source->text;
    for (pl_str rest = text; (rest = pl_scan_for(rest, mark)).len;) {
        bool starts_line = rest.ptr == text.ptr || rest.ptr[-1] == '\n';
        pl_str line = pl_str_split(&rest, '\n'), hunk = starts_line ? hunk_after(line, rest) : pl_str_take(rest, 0);
        keep_new_version(&edit, hunk);
        rest = pl_str_drop(rest, hunk.len);
        source->ends_in_hunk |= hunk.len && !rest.len;
    }
    return pl_edit_finish(&edit);
}

static pl_str after_range(pl_str line, pl_str rest) {
    return pl_str_starts(line, "@@") ? marked_lines(rest) : pl_str_take(rest, 0);
}

static pl_str after_fence(pl_str line, pl_str rest) {
    return opens_diff_fence(line) ? fenced_changes(rest) : pl_str_take(rest, 0);
}

bool pl_apply_hunks(pl_source *source) {
    bool changed = apply(source, '`', after_fence);
    changed |= apply(source, '~', after_fence);
    return apply(source, '@', after_range) || changed;
}
