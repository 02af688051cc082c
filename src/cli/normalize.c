// `planlint normalize`
#include "normalize/normalize.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/controls.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/printer.h"
#include "cli/snapshot.h"
#include "cli/stored.h"
#include "normalize/choose_plan.h"
#include "normalize/saved_plan.h"
#include "parse/parse.h"

// Saving a damaged plan unawares would hide every later change to the part that it lacks.
static bool report_damage(const pl_checked *checked, bool is_strict) {
    pl_buf lines = {.arena = checked->arena};
    PL_EACH (i, checked->document->plans) {
        const pl_remarks *damage = &checked->document->plans.items[i]->damage;
        PL_EACH (each, *damage) {
            pl_add_place(&lines, checked, damage->items[each].offset);
            pl_buf_puts(&lines, is_strict ? "error: " : "warning: ");
            pl_buf_add_printable(&lines, pl_str_of(damage->items[each].message));
            pl_buf_puts(&lines, "\n");
        }
    }
    (void)fputs(pl_buf_text(&lines), stderr);
    return lines.len > 0;
}

// What is to be normalized: the plan that was chosen, without control characters.
static pl_str text_to_save(const pl_request *request, const pl_checked *checked) {
    pl_buf chosen = {.arena = request->arena}, spelled = chosen;
    pl_str text = checked->source->text;
    if (request->plan != PL_BOTH_PLANS) {
        pl_choose_plan(&chosen, checked->document, text, request->plan == PL_INITIAL_PLAN);
        text = pl_buf_str(&chosen);
    }
    if (!pl_has_controls(text))
        return text;
    pl_add_without_controls(&spelled, text);
    return pl_buf_str(&spelled);
}

typedef struct pending_save {
    const pl_request *request;
    const char *path;
    pl_str plans;
} pending_save;

static const char *add_saved_text(const void *context, pl_buf *content) {
    const pending_save *pending = context;
    const pl_request *request = pending->request;
    const char *input = request->operands.items[0];
    bool is_input =
        strcmp(input, "-") != 0 && strcmp(pending->path, pl_real_path(request->arena, request->folder, input)) == 0;
    if (is_input || (access(pending->path, F_OK) != 0 && errno == ENOENT)) {
        pl_buf_add(content, pending->plans);
        return NULL;
    }
    const pl_checked *saved = pl_stored_read(request->arena, &request->settings, pending->path, request->output);
    if (!saved->source)
        return saved->results->errors.items[0].message;
    return pl_update_saved_plan(content, saved->source->text, pending->plans)
               ? NULL
               : "this file holds text that is neither a plan nor a comment; choose another, or delete it first";
}

static int save(const pl_request *request, pl_str plans) {
    pending_save pending = {request, pl_real_path(request->arena, request->folder, request->output), plans};
    const char *error = pl_stored_update(request->arena, pending.path, "plan", add_saved_text, &pending);
    if (!error)
        return PL_EXIT_CLEAN;
    pl_buf line = {.arena = request->arena};
    pl_buf_add_printable(&line, pl_str_of(request->output));
    (void)fprintf(stderr, "%s: error: %s\n", pl_buf_text(&line), error);
    return PL_EXIT_TROUBLE;
}

int pl_run_normalize(const pl_request *request) {
    if (request->operands.count != 1)
        return pl_refuse(request, "`planlint normalize` takes one file, or - for standard input");
    const pl_checked *checked = pl_load_snapshot(request, request->operands.items[0]);
    pl_buf out = {.arena = request->arena};
    // Printing only the plans that could be read would lose the others from a stored file.
    if (checked->results->errors.count) {
        pl_add_error_lines(&out, checked);
        (void)fputs(pl_buf_text(&out), stderr);
        return PL_EXIT_TROUBLE;
    }
    if (report_damage(checked, request->strict) && request->strict)
        return PL_EXIT_TROUBLE;
    pl_str text = text_to_save(request, checked);
    const pl_document *document =
        text.ptr == checked->source->text.ptr ? checked->document : pl_parse(request->arena, text);
    if (document->errors.count || document->plans.count != checked->document->plans.count)
        return pl_refuse(request, request->plan == PL_BOTH_PLANS
                                      ? "control characters break up this text; remove them"
                                      : "--plan cannot take this text apart; normalize it whole");
    pl_masks masks = pl_find_masks(request, text);
    pl_normalize(&out, document, text, &masks);
    return request->output ? save(request, pl_buf_str(&out)) : pl_print_all(&out, PL_EXIT_CLEAN);
}
