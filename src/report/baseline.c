#include "report/baseline.h"

#include <stdlib.h>

#include "base/hash.h"
#include "base/text.h"
#include "lint/registry.h"
#include "report/json_output.h"
#include "secrets/secrets.h"

enum {
    VERSION = 2,
    KEY_DIGITS = 16
};
static const char FORMAT[] = "planlint-baseline";

// JSON cannot hold the bytes of a name that are not UTF-8.
static pl_str spell_name(pl_arena *arena, const char *file) {
    pl_buf name = {.arena = arena};
    for (pl_str rest = pl_str_of(file); rest.len;) {
        const char *start = rest.ptr;
        if (pl_utf8_next(&rest) == PL_REPLACEMENT_CHARACTER && rest.ptr == start + 1)
            pl_buf_printf(&name, "\\x%02x", (unsigned char)*start);
        else
            pl_buf_add(&name, pl_str_between(start, rest.ptr));
    }
    return pl_buf_str(&name);
}

static pl_baseline_part *part_named(pl_baseline *baseline, pl_str name) {
    void **slot = pl_map_slot(baseline->arena, &baseline->by_file, pl_hash_str(0, name));
    if (!*slot) {
        pl_baseline_part *part = *slot = PL_NEW(baseline->arena, pl_baseline_part);
        part->file = pl_str_copy(baseline->arena, name);
        PL_PUSH(baseline->arena, baseline->parts, part);
    }
    return *slot;
}

pl_accepted_list pl_baseline_for(const pl_baseline *baseline, pl_arena *scratch, const char *file) {
    const pl_baseline_part *part = pl_map_get(&baseline->by_file, pl_hash_str(0, spell_name(scratch, file)));
    return part ? part->accepted : (pl_accepted_list){0};
}

// A fault cannot be made from a fingerprint, so an entry keeps its kind until its file is linted again.
static const char *key_name(bool is_version_1) {
    return is_version_1 ? "fingerprint" : "fault";
}

static bool read_entry(pl_arena *arena, json_t *object, pl_accepted_list *list) {
    const char *rule, *key, *severity, *message = "";
    json_int_t occurrences;
    bool is_version_1 = !json_object_get(object, "fault");
    if (json_unpack(object, "{ss ss sI ss s?s}", "rule", &rule, key_name(is_version_1), &key, "places", &occurrences,
                    "severity", &severity, "message", &message) != 0 ||
        occurrences < 1 || strspn(key, "0123456789abcdef") != KEY_DIGITS || key[KEY_DIGITS])
        return false;
    pl_accepted entry = {pl_str_copy(arena, pl_str_of(rule)), .occurrences = (size_t)occurrences,
                         .message = pl_hide_secrets(arena, pl_str_of(pl_str_copy(arena, pl_str_of(message)))).ptr,
                         .is_version_1 = is_version_1};
    *(is_version_1 ? &entry.fingerprint : &entry.fault) = strtoull(key, NULL, 16);
    while (entry.severity < PL_SEVERITY_COUNT && strcmp(severity, pl_severity_name(entry.severity)) != 0)
        entry.severity++;
    PL_PUSH(arena, *list, entry);
    return entry.severity < PL_SEVERITY_COUNT;
}

static const char *read_root(pl_baseline *baseline, json_t *root) {
    json_int_t version = json_integer_value(json_object_get(root, "version"));
    json_t *files = json_object_get(root, "files"), *entries;
    bool is_ours = pl_str_is(pl_str_of(json_string_value(json_object_get(root, "format"))), FORMAT);
    if (is_ours && version > VERSION)
        return pl_format(baseline->arena,
                         "this baseline has version %lld, and this planlint reads up to %d: upgrade it",
                         (long long)version, VERSION);
    if (!is_ours || version < 1 || !json_is_object(files))
        return "this JSON is not a baseline that --write-baseline wrote";
    const char *file;
    json_object_foreach (files, file, entries) {
        pl_baseline_part *part = part_named(baseline, pl_str_of(file));
        bool is_valid = json_is_array(entries);
        for (size_t i = 0; is_valid && i < json_array_size(entries); i++)
            is_valid = read_entry(baseline->arena, json_array_get(entries, i), &part->accepted);
        if (!is_valid)
            return pl_format(baseline->arena,
                             "each entry of '%s' in this baseline needs a valid rule, fault, places and severity",
                             part->file);
    }
    return NULL;
}

pl_remark pl_baseline_parse(pl_baseline *baseline, pl_str text) {
    json_error_t error;
    json_t *root = json_loadb(text.len ? text.ptr : "", text.len, JSON_REJECT_DUPLICATES, &error);
    const char *conflict = root ? NULL : pl_str_find(text, "\n<<<<<<< ");
    if (conflict)
        return (pl_remark){(size_t)(conflict - text.ptr) + 1, "this baseline has a merge conflict"};
    if (!root)
        return (pl_remark){error.position > 0 ? (size_t)error.position - 1 : 0,
                           pl_format(baseline->arena, "this is not a baseline, as it is not JSON: %s", error.text)};
    pl_remark fault = {PL_NOWHERE, read_root(baseline, root)};
    json_decref(root);
    return fault;
}

void pl_baseline_apply(pl_baseline *baseline, const pl_registry *registry, const pl_baseline_update *update) {
    pl_baseline_part *part = part_named(baseline, spell_name(baseline->arena, update->file));
    pl_accepted_list earlier = part->accepted;
    pl_map found = {0};
    // It has room for all from the start, as the map points into it.
    size_t room = update->found.count + earlier.count;
    part->accepted = (pl_accepted_list){PL_NEW_ARRAY(baseline->arena, pl_accepted, room), update->found.count, room};
    PL_EACH (i, update->found) {
        part->accepted.items[i] = update->found.items[i];
        *pl_map_slot(baseline->arena, &found, update->found.items[i].fault) = &part->accepted.items[i];
        *pl_map_slot(baseline->arena, &found, update->found.items[i].fingerprint) = &part->accepted.items[i];
    }
    PL_EACH (i, earlier) {
        const pl_accepted *old = &earlier.items[i];
        pl_accepted *entry = pl_map_get(&found, pl_accepted_key(old));
        const pl_rule *rule = pl_rule_named(registry, pl_str_of(old->rule));
        bool is_judged = rule && pl_rules_have(update->judged, rule->number);
        if (entry) {
            if (!is_judged) {
                entry->occurrences = old->occurrences > entry->occurrences ? old->occurrences : entry->occurrences;
                entry->severity = old->severity > entry->severity ? old->severity : entry->severity;
            }
            // Messages hold sizes and numbers that drift, which is no reason for the line to change.
            if (entry->occurrences == old->occurrences && entry->severity == old->severity)
                entry->message = old->message;
        } else if (!is_judged) {
            part->accepted.items[part->accepted.count++] = *old;
        }
    }
}

static int by_file(const void *a, const void *b) {
    return strcmp((*(pl_baseline_part *const *)a)->file, (*(pl_baseline_part *const *)b)->file);
}

static int by_rule(const void *left, const void *right) {
    const pl_accepted *a = left, *b = right;
    int order = strcmp(a->rule, b->rule);
    return order ? order : (pl_accepted_key(a) > pl_accepted_key(b)) - (pl_accepted_key(a) < pl_accepted_key(b));
}

void pl_baseline_print(pl_baseline *baseline, pl_buf *out) {
    pl_buf_printf(out, "{\n  \"format\": \"%s\",\n  \"version\": %d,\n  \"files\": {", FORMAT, VERSION);
    if (baseline->parts.count)
        qsort(baseline->parts.items, baseline->parts.count, sizeof(pl_baseline_part *), by_file);
    const char *separator = "\n    ";
    PL_EACH (i, baseline->parts) {
        pl_accepted_list *list = &baseline->parts.items[i]->accepted;
        if (!list->count)
            continue;
        qsort(list->items, list->count, sizeof(pl_accepted), by_rule);
        pl_json_add(out, separator, json_string(baseline->parts.items[i]->file));
        PL_EACH (j, *list) {
            const pl_accepted *entry = &list->items[j];
            pl_json_add(out, j ? ",\n      " : ": [\n      ",
                        json_pack("{ss ss sI ss so}", "rule", entry->rule, key_name(entry->is_version_1),
                                  pl_format(out->arena, "%016llx", (unsigned long long)pl_accepted_key(entry)),
                                  "places", (json_int_t)entry->occurrences, "severity",
                                  pl_severity_name(entry->severity), "message",
                                  pl_json_text(out->arena, entry->message)));
        }
        pl_buf_puts(out, "\n    ]");
        separator = ",\n    ";
    }
    pl_buf_puts(out, "\n  }\n}\n");
}
