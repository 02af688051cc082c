#include "cli/policy.h"

#include <signal.h>

#include "base/path.h"
#include "base/units.h"
#include "cli/open.h"
#include "cli/per_file.h"

typedef struct pl_rc_use {
    const pl_rc *rc;
    bool *matched_tables;
    bool is_walked; // the run covers all of its folder, and found a plan there
} pl_rc_use;

void pl_policy_begin(pl_policy *self, const pl_request *request, const pl_inputs *inputs) {
    pl_arena *arena = request->arena;
    *self = (pl_policy){request, inputs, pl_configs_new(arena, request), PL_NEW_ARRAY(arena, pl_config, inputs->count)};
    if (request->write_baseline) {
        self->target = pl_baseline_open(arena, request, request->write_baseline);
        // It is written last, and must be even if the reader of the report has left, as `head` does.
        (void)signal(SIGPIPE, SIG_IGN);
    }
    PL_EACH (i, *inputs) {
        if (inputs->items[i].ends_folder)
            continue;
        self->configs[i] = pl_config_for(self->source, pl_input_name(request, &inputs->items[i]));
        if (self->target && self->target->fault)
            self->configs[i].fault = self->target->fault;
        const pl_rc *rc = self->configs[i].rc;
        if (rc->number == self->uses.count)
            PL_PUSH(arena, self->uses,
                    (pl_rc_use){rc, PL_NEW_ARRAY(arena, bool, rc->options.settings.table_sizes.count)});
    }
}

static pl_accepted_list copy_entries(pl_arena *arena, pl_accepted_list entries) {
    pl_accepted_list copy = {0};
    PL_EACH (i, entries) {
        PL_PUSH(arena, copy, entries.items[i]);
        PL_LAST(copy).message = pl_str_copy(arena, pl_str_of(entries.items[i].message));
    }
    return copy;
}

// A per-file-ignore holds for the files of the user's program too.
static void drop_ignored_sources(const pl_policy *self, const pl_config *config, pl_results *results) {
    PL_EACH (i, results->findings) {
        pl_finding *finding = results->findings.items[i];
        const char *file = finding->source.call ? finding->source.call->file : NULL;
        if (file && pl_rules_have(pl_ignored_for(results->arena, &config->rc->options,
                                                 pl_path_absolute(results->arena, self->request->folder, file)),
                                  finding->rule->number))
            finding->occurrences = 0;
    }
    pl_results_sweep(results);
}

static void open_verdict(const pl_policy *self, size_t index, const pl_checked *checked, pl_verdict *verdict) {
    const pl_config *config = &self->configs[index];
    pl_arena *arena = verdict->arena;
    pl_str member = pl_str_of(checked->path + strlen(pl_input_name(self->request, &self->inputs->items[index])));
    pl_accepted_list accepted = config->accepted;
    if (member.len && config->name_in_baseline)
        accepted = pl_baseline_for(&config->rc->baseline->content, checked->arena,
                                   pl_format(checked->arena, "%s%s", config->name_in_baseline, member.ptr));
    *verdict = (pl_verdict){
        arena,   pl_str_copy(arena, member), pl_allowance_of(arena, &accepted),
        {arena}, config->settings.enabled,   PL_NEW_ARRAY(arena, bool, config->settings.table_sizes.count)};
}

void pl_policy_apply(const pl_policy *self, size_t index, const pl_checked *checked, pl_verdict *verdict) {
    const pl_config *config = &self->configs[index];
    pl_results *results = checked->results;
    if (!verdict->member)
        open_verdict(self, index, checked, verdict);
    drop_ignored_sources(self, config, results);
    for (size_t i = 0; results->matched_tables && i < config->settings.table_sizes.count; i++)
        verdict->matched_tables[i] |= results->matched_tables[i];
    if (self->target) {
        pl_baseline_accept(&verdict->found, results);
        verdict->judged = pl_baseline_judged(verdict->judged, results);
    }
    pl_baseline_hide(&verdict->allowance, results);
}

bool pl_policy_refuses(pl_policy *self, pl_printer *printer, size_t index) {
    const pl_checked *fault = self->configs[index].fault;
    if (fault && !pl_map_get(&self->reported_faults, (uintptr_t)fault)) {
        *pl_map_slot(self->request->arena, &self->reported_faults, (uintptr_t)fault) = self;
        pl_printer_add_checked(printer, fault);
    }
    return fault;
}

static void keep_update(pl_policy *self, const pl_input *input, const pl_verdict *verdict) {
    pl_arena *arena = self->request->arena;
    const char *name = pl_name_in_baseline(self->source, self->target, pl_input_name(self->request, input));
    PL_PUSH(arena, self->updates,
            (pl_baseline_update){pl_format(arena, "%s%s", name, verdict->member),
                                 copy_entries(arena, verdict->found.entries), verdict->judged});
}

void pl_policy_count(pl_policy *self, size_t index, const pl_verdict *verdict, const pl_totals *totals) {
    const pl_config *config = &self->configs[index];
    const pl_input *input = &self->inputs->items[index];
    if (!totals->plans && !totals->logs)
        return;
    self->has_damage |= config->strict && totals->damaged;
    for (int severity = (int)config->fail_on; severity < PL_SEVERITY_COUNT; severity++)
        self->has_findings |= totals->all[severity] > 0;
    pl_rc_use *use = &self->uses.items[config->rc->number];
    for (size_t i = 0; i < config->settings.table_sizes.count; i++)
        use->matched_tables[i] |= verdict->matched_tables[i];
    if (config->rc->options.table_offsets.count && input->folder && !use->is_walked)
        use->is_walked =
            pl_path_is_within(pl_str_of(config->rc->folder),
                              pl_str_of(pl_path_absolute(self->request->arena, self->request->folder, input->folder)));
    if (self->target)
        keep_update(self, input, verdict);
}

// `file` is NULL for the command line.
static void report_unmatched(pl_printer *printer, const pl_checked *file, size_t offset, const char *table) {
    pl_results results = {printer->request->arena};
    pl_results_add_note(&results, offset,
                        pl_format(results.arena,
                                  "%stable-size %s matches no table in these plans; `planlint tree` shows their names",
                                  file ? "" : "--", table));
    pl_checked checked = file ? *file : (pl_checked){results.arena, .settings = &printer->request->settings};
    checked.results = &results;
    pl_printer_add_checked(printer, &checked);
}

// A file's size serves many plans, so it is known to be idle only when all of them were read.
static void report_unmatched_tables(const pl_policy *self, pl_printer *printer) {
    const pl_table_sizes *given = &self->request->settings.table_sizes;
    bool *matched = PL_NEW_ARRAY(self->request->arena, bool, given->count);
    PL_EACH (i, self->uses) {
        const pl_rc_use *use = &self->uses.items[i];
        const pl_request *options = &use->rc->options;
        PL_EACH (table, options->table_offsets)
            if (use->is_walked && !use->matched_tables[table])
                report_unmatched(printer, use->rc->file, options->table_offsets.items[table],
                                 options->settings.table_sizes.items[table].table);
        PL_EACH (table, *given)
            matched[table] |= use->matched_tables[options->table_offsets.count + table];
    }
    PL_EACH (table, *given)
        if (!matched[table])
            report_unmatched(printer, NULL, PL_NOWHERE, given->items[table].table);
}

static void write_baseline(const pl_policy *self, pl_printer *printer) {
    const char *error = printer->totals.errors || self->has_damage
                            ? "the baseline was not written, as not every input could be checked"
                            : pl_baseline_write(self->request, self->target, &self->updates);
    if (error) {
        pl_printer_add_error(printer, self->target->shown_path, error);
        return;
    }
    const pl_totals *totals = &printer->totals;
    size_t findings = totals->hidden + totals->shown[PL_INFO] + totals->shown[PL_WARNING] + totals->shown[PL_ERROR];
    pl_arena *arena = self->request->arena;
    pl_output output = pl_empty_output(arena);
    pl_add_place(&output.channels[PL_STDERR], &(pl_checked){arena, self->target->shown_path}, PL_NOWHERE);
    pl_buf_printf(&output.channels[PL_STDERR], "accepted %s of %s\n",
                  pl_format_plural(arena, (double)findings, "finding"),
                  pl_format_plural(arena, (double)self->updates.count, "input"));
    pl_printer_add(printer, &output, &(pl_totals){0});
}

int pl_policy_end(pl_policy *self, pl_printer *printer) {
    if (printer->totals.plans)
        report_unmatched_tables(self, printer);
    if (self->target && !self->target->fault)
        write_baseline(self, printer);
    bool is_gate = self->request->command->bit & PL_FOR_CHECK;
    if (printer->totals.errors || (is_gate && self->has_damage))
        return PL_EXIT_TROUBLE;
    return is_gate && self->has_findings && !self->target ? PL_EXIT_FINDINGS : PL_EXIT_CLEAN;
}
