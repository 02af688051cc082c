#include "normalize/normalize.h"

#include "base/hash.h"
#include "base/text.h"
#include "normalize/cuts.h"
#include "plan/canonical.h"

typedef struct writer {
    pl_buf *out;
    pl_volatiles volatiles;
    size_t next; // of those
    pl_str text;
    pl_map numbers, strings;
    size_t counts[PL_LOOKALIKE];
} writer;

static uint64_t spelling_of(const writer *self, const pl_volatile *id, uint64_t number) {
    pl_str name = pl_last_word(pl_str_between(self->text.ptr, id->text.ptr - 1));
    return pl_hash_str(number, name);
}

static writer writer_for(pl_buf *out, pl_plan *plan, pl_str text, const pl_masks *all_masks) {
    writer self = {out, pl_all_volatiles(plan, text), .text = text};
    PL_EACH (i, self.volatiles) {
        const pl_volatile *part = &self.volatiles.items[i];
        if (part->kind == PL_LOOKALIKE && part->text.ptr > text.ptr && part->text.ptr[-1] == '#')
            *pl_map_slot(out->arena, &self.strings, spelling_of(&self, part, pl_id_of(part))) = plan;
    }
    pl_masks masks = pl_volatiles_in(all_masks, text);
    pl_drop_lookalikes(&self.volatiles);
    pl_volatiles_merge(out->arena, &self.volatiles, &masks);
    pl_add_cuts(out->arena, text, &self.volatiles);
    return self;
}

// Values are numbered as they first appear, so equal ones stay equal and different ones different.
static size_t number_of(writer *self, const pl_volatile *part) {
    pl_volatile_kind kind = pl_is_expression_id(part) ? PL_COLUMN_ID : part->kind;
    uint64_t key = kind == PL_COLUMN_ID ? pl_id_of(part) : pl_hash_str(kind, part->text);
    void **slot = pl_map_slot(self->out->arena, &self->numbers, key);
    if (!*slot) {
        size_t *number = *slot = PL_NEW(self->out->arena, size_t);
        // The column item must not become "item#1" where a string reads so.
        do
            *number = ++self->counts[kind];
        while (kind == PL_COLUMN_ID && self->strings.count &&
               pl_map_get(&self->strings, spelling_of(self, part, *number)));
    }
    return *(size_t *)*slot;
}

// A seed that the user chose, and an id that is scrubbed to "#x".
static bool stays(const pl_volatile *part) {
    return part->kind == PL_CHOSEN_SEED || (part->kind <= PL_PLAN_ID && (*part->text.ptr | ' ') == 'x');
}

static void add_line(writer *self, pl_str line, bool is_comment) {
    line = pl_str_trim_end(line);
    for (; self->next < self->volatiles.count && self->volatiles.items[self->next].text.ptr < pl_str_end(line);
         self->next++) {
        const pl_volatile *part = &self->volatiles.items[self->next];
        if (is_comment || part->text.ptr < line.ptr || stays(part))
            continue;
        pl_buf_add(self->out, pl_str_between(line.ptr, part->text.ptr));
        pl_add_stand_in(self->out, part->kind, number_of(self, part));
        line = pl_str_drop(line, (size_t)(pl_str_end(part->text) - line.ptr));
    }
    pl_buf_add(self->out, line);
    pl_buf_puts(self->out, "\n");
}

// Of what stands between plans, this keeps comments, the sections that belong to the next plan, and what is damaged,
// such as a header with no plan under it.
static void add_gap(writer *self, pl_str gap, const pl_map *damage, bool precedes_plan) {
    for (bool in_section = false; gap.len;) {
        pl_str line = pl_str_split(&gap, '\n');
        in_section |= precedes_plan && pl_starts_leading_section(line);
        if (in_section || pl_is_comment(line) || pl_map_get(damage, (uintptr_t)pl_str_trim(line).ptr))
            add_line(self, line, pl_is_comment(line));
    }
}

// By address.
static pl_map damaged_places(pl_arena *arena, const pl_document *document, pl_str text) {
    pl_map places = {0};
    PL_EACH (i, document->plans) {
        pl_remarks *damage = &document->plans.items[i]->damage;
        PL_EACH (each, *damage)
            *pl_map_slot(arena, &places, (uintptr_t)pl_str_drop(text, damage->items[each].offset).ptr) = damage;
    }
    return places;
}

void pl_normalize(pl_buf *out, const pl_document *document, pl_str text, const pl_masks *masks) {
    pl_map damage = damaged_places(out->arena, document, text);
    size_t end = 0;
    PL_EACH (i, document->plans) {
        pl_plan *plan = document->plans.items[i];
        writer self = writer_for(out, plan, pl_str_drop(pl_str_take(text, plan->end), end), masks);
        pl_buf_puts(out, i ? "\n" : "");
        add_gap(&self, pl_str_drop(pl_str_take(text, plan->offset), end), &damage, true);
        pl_str lines = pl_str_drop(pl_str_take(text, plan->end), plan->offset);
        pl_buf_puts(out, pl_str_starts(lines, "==") ? "" : "== Physical Plan ==\n");
        while (lines.len) {
            pl_str line = pl_str_split(&lines, '\n');
            // A column whose name ends in a line break also puts "#" first, and then a digit.
            add_line(&self, line, pl_str_starts(line, "# "));
        }
        end = plan->end;
    }
    add_gap(&(writer){out}, pl_str_drop(text, end), &damage, false);
}
