// The codecs, the readers of events, the rules for event logs and the reports on them.
#include <stdlib.h>

#include "lint/registry.h"
#include "load/load.h"
#include "render/reporter.h"
#include "report/formats.h"
#include "rules/registry.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct piecewise {
    pl_memory_reader memory;
    const char *(*read)(pl_reader *self, pl_buf *bytes, size_t count);
    size_t piece_size;
} piecewise;

// After the head, pieces end anywhere in a line or a block.
static const char *read_piece(pl_reader *reader, pl_buf *bytes, size_t count) {
    piecewise *self = (piecewise *)reader;
    return self->read(reader, bytes, count < self->piece_size ? count : self->piece_size);
}

static void render_all(const pl_checked *checked) {
    const pl_reporter *reporters[] = {&pl_full_reporter, &pl_json_reporter, &pl_summary_text_reporter,
                                      &pl_summary_json_reporter};
    for (size_t i = 0; i < PL_COUNT(reporters); i++) {
        pl_output output = {0};
        for (size_t channel = 0; channel < PL_CHANNEL_COUNT; channel++)
            output.channels[channel].arena = checked->arena;
        reporters[i]->render(&(pl_style){&pl_all_rules}, checked, &output);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pl_arena arena = {0};
    pl_settings settings = pl_default_settings(&pl_all_rules);
    piecewise pieces = {pl_read_memory((pl_str){(const char *)data, size}), .piece_size = 64 + size % 4099};
    pieces.read = pieces.memory.reader.read;
    pieces.memory.reader.read = read_piece;
    pl_load_options options = {&settings, &pl_event_logs, .plan_refusal = "not a log", .lints = true};
    const pl_checked *checked = pl_load(&arena, "log", &pieces.memory.reader, &options);
    if (!checked->app && !checked->results->errors.count)
        abort();
    PL_EACH (i, checked->results->findings)
        if (!checked->results->findings.items[i]->message || !checked->results->findings.items[i]->fix.text)
            abort();
    render_all(checked);
    pl_arena_free(&arena);
    return 0;
}
