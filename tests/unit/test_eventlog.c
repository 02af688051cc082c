#include "unit.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>

#include "eventlog/skim.h"
#include "eventlog/state.h"

static pl_str read_log(pl_arena *arena, const char *name) {
    FILE *file = fopen(pl_format(arena, "%s/%s", LOGS, name), "rb");
    assert_non_null(file);
    pl_buf bytes = {.arena = arena};
    for (size_t count; (count = fread(pl_buf_reserve(&bytes, BUFSIZ), 1, BUFSIZ, file));)
        bytes.len += count;
    assert_int_equal(fclose(file), 0);
    return pl_buf_str(&bytes);
}

// The logs of the corpus that are single files, in a codec that this build has.
static void for_each_log(pl_arena *arena, void (*check)(pl_arena *arena, pl_str bytes)) {
    DIR *folder = opendir(LOGS);
    size_t checked = 0;
    assert_non_null(folder);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        pl_str name = pl_str_of(entry->d_name);
        if (pl_str_starts(name, ".") || pl_str_starts(name, "eventlog_v2_") || pl_str_ends(name, ".json"))
            continue;
        pl_str bytes = read_log(arena, entry->d_name);
        if (!pl_codec_of(bytes) || pl_codec_of(bytes)->decode) {
            check(arena, bytes);
            checked++;
        }
    }
    closedir(folder);
    assert_true(checked > 0);
}

static bool collect(void *context, pl_str text) {
    pl_buf_add(context, text);
    return true;
}

static pl_str decode(pl_arena *arena, pl_str bytes) {
    pl_buf text = {.arena = arena};
    pl_decoder decoder = {.sink = collect, .context = &text};
    assert_true(pl_decoder_feed(&decoder, bytes) && pl_decoder_end(&decoder));
    pl_decoder_close(&decoder);
    pl_buf_puts(&text, "\n");
    return pl_buf_str(&text);
}

// Whether the scanner took the line. If jansson can read it too, they must agree.
static bool scan_and_compare(pl_arena *arena, pl_str line) {
    pl_task_end scanned = {0};
    pl_task_end parsed = {0};
    if (!pl_task_end_scan(arena, line, &scanned))
        return false;
    json_t *event = pl_parse_json(line);
    if (pl_task_end_from_json(arena, event, &parsed)) {
        assert_memory_equal(scanned.fields, parsed.fields, sizeof parsed.fields);
        assert_true(pl_str_equal(scanned.executor, parsed.executor));
        assert_int_equal(scanned.updates.count, parsed.updates.count);
        PL_EACH (i, parsed.updates)
            assert_memory_equal(&scanned.updates.items[i], &parsed.updates.items[i], sizeof(pl_metric_update));
    }
    json_decref(event);
    return true;
}

static void compare_tasks(pl_arena *arena, pl_str bytes) {
    for (pl_str text = decode(arena, bytes); text.len;) {
        pl_str line = pl_str_split(&text, '\n');
        json_t *event = pl_parse_json(line);
        bool succeeded = pl_str_is(pl_event_string(json_object_get(event, "Task End Reason"), "Reason"), "Success");
        json_decref(event);
        assert_int_equal(scan_and_compare(arena, line), succeeded);
    }
}

TEST(the_scanner_takes_every_successful_task_and_agrees_with_jansson) {
    for_each_log(arena, compare_tasks);
}

static pl_str replace_first(pl_arena *arena, pl_str line, const char *old, const char *new) {
    assert_true(pl_str_has(line, old));
    pl_str changed = pl_str_of(pl_format(arena, "%.*s%s%.*s\n", PL_STR_ARG(pl_str_before(line, old)), new,
                                         PL_STR_ARG(pl_str_after(line, old))));
    return pl_str_take(changed, changed.len - 1);
}

TEST(the_scanner_is_not_misled_by_unusual_accumulators) {
    pl_str text = decode(arena, read_log(arena, "late-filter"));
    pl_str line = pl_str_split(&text, '\n');
    while (!pl_str_has(line, "TaskEnd") || !pl_str_has(line, "\"sql\""))
        line = pl_str_split(&text, '\n');
    static const struct {
        const char *accumulable;
        bool scanned;
    } CASES[] = {
        {"{\"ID\":1,\"Name\":\"a}\\\"b\",\"Update\":\"7\",\"Value\":\"7\"}", true},
        {"{\"ID\":1,\"Name\":\"list\",\"Update\":\"[{x}]\",\"Value\":\"[{x},{y}]\"}", true},
        {"{\"ID\":1,\"Name\":\"double\",\"Update\":\"1.5\",\"Value\":\"1.5\"}", true},
        {"{\"ID\":1,\"Name\":\"unset\",\"Update\":\"-1\",\"Value\":\"-1\"}", true},
        {"{\"ID\":1,\"Name\":\"huge\",\"Update\":\"99999999999999999999\",\"Value\":\"1\"}", false},
        {"{\"ID\":1,\"Name\":\"internal.blocks\",\"Update\":[{\"a\":{\"b\":1}}],\"Value\":[]}", false},
        {"{\"Name\":\"reordered\",\"ID\":1,\"Update\":\"7\"}", false},
    };
    for (size_t i = 0; i < PL_COUNT(CASES); i++) {
        const char *list = pl_format(arena, "\"Accumulables\":[%s,", CASES[i].accumulable);
        assert_int_equal(scan_and_compare(arena, replace_first(arena, line, "\"Accumulables\":[", list)),
                         CASES[i].scanned);
    }
    for (size_t length = 0; length < line.len; length++) {
        const char *cut = pl_format(arena, "%.*s\n", (int)length, line.ptr);
        assert_false(scan_and_compare(arena, (pl_str){cut, length}));
    }
}

static pl_eventlog_result read_in_pieces(pl_arena *arena, pl_str bytes, uint64_t seed, size_t largest) {
    pl_eventlog *log = pl_eventlog_open(arena, pl_app_new(arena), NULL, NULL);
    while (bytes.len) {
        pl_str piece = pl_str_take(bytes, 1 + random_below(&seed, largest));
        bytes = pl_str_drop(bytes, piece.len);
        pl_eventlog_feed(log, piece);
    }
    return pl_eventlog_close(log);
}

static void compare_piece_sizes(pl_arena *arena, pl_str bytes) {
    pl_eventlog_result whole = read_in_pieces(arena, bytes, 1, INT32_MAX);
    assert_null(whole.error);
    assert_true(whole.app->total.run_ms > 0);
    for (size_t largest = 1; largest < 100000; largest *= 37) {
        pl_eventlog_result pieces = read_in_pieces(arena, bytes, largest, largest);
        assert_null(pieces.error);
        assert_int_equal(!pieces.missing, !whole.missing);
        assert_memory_equal(&pieces.app->total, &whole.app->total, sizeof whole.app->total);
    }
}

TEST(the_size_of_the_pieces_does_not_matter) {
    for_each_log(arena, compare_piece_sizes);
}

static void cut_anywhere(pl_arena *arena, pl_str bytes) {
    uint64_t seed = bytes.len;
    int64_t before = 0;
    for (size_t length = bytes.len / 4; length < bytes.len - 200; length += 1 + random_below(&seed, bytes.len / 8)) {
        pl_eventlog_result result = read_in_pieces(arena, pl_str_take(bytes, length), 1, INT32_MAX);
        assert_null(result.error);
        assert_non_null(result.missing);
        assert_true(result.app->total.run_ms >= before);
        before = result.app->total.run_ms;
    }
}

TEST(a_log_cut_anywhere_keeps_what_came_before_and_says_so) {
    for_each_log(arena, cut_anywhere);
}

TEST(skimming_finds_keys_and_not_their_look_alikes) {
    pl_str json = pl_str_of("{\"a\":\"\\\"id\\\":1\",\"b\":\"id\",\"id\" : 2,\"c\":{\"id\":3}}");
    assert_int_equal(pl_skim_number_or(pl_skim_find(json, "\"id\""), -1), 2);
    assert_int_equal(pl_skim_number_or(pl_skim_find_last(json, "\"id\""), -1), 3);
    assert_int_equal(pl_skim_number_or(pl_skim_find(json, "\"d\""), -1), -1);
    assert_str_is(pl_skim_text(arena, pl_str_of("\"a\\n\\\\\\u00e9\\ud83d\\ude00\\ud800\\\\\",")),
                  "a\n\\\xC3\xA9\xF0\x9F\x98\x80\xEF\xBF\xBD\\");
}

static const char *order_of(pl_arena *arena, const char *const *names, size_t count) {
    pl_log_parts parts = pl_eventlog_parts(arena, names, count);
    pl_buf order = {.arena = arena};
    PL_EACH (i, parts.names)
        pl_buf_printf(&order, "%s ", parts.names.items[i]);
    pl_buf_puts(&order, parts.missing);
    return pl_buf_text(&order);
}

#define ORDER_OF(...) order_of(arena, (const char *[]){__VA_ARGS__}, PL_COUNT(((const char *[]){__VA_ARGS__})))

TEST(rolled_files_are_put_in_order) {
    assert_string_equal(ORDER_OF("events_10_a.zstd", "events_9_a.zstd"), "events_9_a.zstd events_10_a.zstd ");
    assert_string_equal(ORDER_OF("events_1_a", "events_3_a"), "events_1_a events_3_a the log lacks part 2");
    assert_string_equal(ORDER_OF("events_1_a", "events_2_a", "events_2_a.compact", "events_3_a"),
                        "events_2_a.compact events_3_a the log was compacted, which drops its finished jobs");
    assert_string_equal(ORDER_OF("eventlog", "eventlog-2024-01-02--00-00.gz", "eventlog-2024-01-01--10-00.gz"),
                        "eventlog-2024-01-01--10-00.gz eventlog-2024-01-02--00-00.gz eventlog ");
    assert_string_equal(ORDER_OF("eventlog"), "");
    assert_string_equal(ORDER_OF("events_1_a", "events_2_b"), "");
    assert_true(pl_is_log_part("logs/eventlog_v2_a/events_1_a.lz4"));
    assert_false(pl_is_log_part("eventlog-old") || pl_is_log_part("events_of_today") || pl_is_log_part("appstatus_a"));
}

TEST(quartiles_match_a_plain_sort) {
    uint64_t seed = 7;
    for (size_t count = 1; count < 300; count += 1 + count / 4) {
        pl_stage stage = {0};
        for (size_t i = 0; i < count; i++) {
            uint32_t value = (uint32_t)random_below(&seed, 1 << 24);
            PL_PUSH(arena, stage.tasks, (pl_task){.run_ms = value, .read_bytes = (float)value});
        }
        pl_stage_summarize(arena, &stage);
        size_t below = 0;
        size_t up_to = 0;
        PL_EACH (i, stage.tasks) {
            below += stage.tasks.items[i].run_ms < stage.run_ms.median;
            up_to += stage.tasks.items[i].run_ms <= stage.run_ms.median;
            assert_in_range(stage.tasks.items[i].run_ms, stage.run_ms.min, stage.run_ms.max);
        }
        assert_in_range(count / 2, below, up_to - 1);
        assert_memory_equal(&stage.run_ms, &stage.read_bytes, sizeof stage.run_ms);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scanner_takes_every_successful_task_and_agrees_with_jansson),
        cmocka_unit_test(the_scanner_is_not_misled_by_unusual_accumulators),
        cmocka_unit_test(the_size_of_the_pieces_does_not_matter),
        cmocka_unit_test(a_log_cut_anywhere_keeps_what_came_before_and_says_so),
        cmocka_unit_test(skimming_finds_keys_and_not_their_look_alikes),
        cmocka_unit_test(rolled_files_are_put_in_order),
        cmocka_unit_test(quartiles_match_a_plain_sort),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
