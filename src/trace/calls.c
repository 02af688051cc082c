#include "trace/calls.h"

#include <ctype.h>

#include "base/hash.h"
#include "base/vec.h"

enum {
    NAME_MODULUS = 16777213,
    MAX_FRAMES = 30
};

uint64_t pl_place_key(const pl_call *call) {
    return pl_hash_int(pl_hash_int(pl_hash_str(0, pl_str_of(call->file)), call->line), call->column);
}

uint64_t pl_stack_key(const pl_call *call) {
    uint64_t key = 0;
    for (; call; call = call->caller)
        key = pl_hash_int(key, pl_place_key(call));
    return key;
}

const pl_call *pl_keep_call(pl_calls *calls, const pl_call *call) {
    uint64_t key = pl_hash_str(pl_hash_int(pl_place_key(call), (uintptr_t)call->caller), pl_str_of(call->method));
    void **slot = pl_map_slot(calls->arena, &calls->by_stack, pl_hash_int(key, call->checksum));
    if (!*slot) {
        pl_call *copy = *slot = PL_NEW(calls->arena, pl_call);
        *copy = *call;
        const char **texts[] = {&copy->file, &copy->function, &copy->method, &copy->comment};
        for (size_t i = 0; i < PL_COUNT(texts); i++)
            *texts[i] = pl_str_copy(calls->arena, pl_str_of(*texts[i]));
    }
    return *slot;
}

static uint32_t add_byte(uint32_t hash, char byte) {
    return (hash << 8 | (uint32_t)tolower((unsigned char)byte)) % NAME_MODULUS;
}

uint32_t pl_name_hash(pl_str name) {
    uint32_t hash = 0;
    for (size_t i = 0; i < name.len; i++)
        hash = add_byte(hash, name.ptr[i]);
    return hash;
}

uint32_t pl_line_checksum(pl_str line) {
    uint32_t hash = 0;
    char quote = '\0';
    for (size_t i = 0; i < line.len && (quote || line.ptr[i] != '#'); i++) {
        if (quote && line.ptr[i] == quote)
            quote = '\0';
        else if (!quote && (line.ptr[i] == '"' || line.ptr[i] == '\''))
            quote = line.ptr[i];
        else if (!quote && isalpha((unsigned char)line.ptr[i]))
            hash = add_byte(hash, line.ptr[i]);
    }
    return hash;
}

static bool is_foreign(pl_str function) {
    static const char *const PACKAGES[] = {"org.apache.spark.", "scala.", "java.", "jdk.", "sun.", "py4j.",
                                           "org.apache.hadoop."};
    for (size_t i = 0; i < PL_COUNT(PACKAGES); i++)
        if (pl_str_starts(function, PACKAGES[i]))
            return true;
    return false;
}

// "Job.scala:12"
static bool read_place(pl_arena *scratch, pl_str text, pl_call *call) {
    pl_str digits = pl_str_after_last(text, ':');
    int64_t line;
    if (digits.len + 1 >= text.len || !pl_str_to_int(digits, &line) || line < 1 || line > INT32_MAX)
        return false;
    call->file = pl_str_copy(scratch, pl_str_take(text, text.len - digits.len - 1));
    call->line = (size_t)line;
    return true;
}

const pl_call *pl_read_call_site(pl_calls *calls, pl_arena *scratch, pl_str short_form, pl_str long_form) {
    pl_str method = pl_str_after_last(pl_str_before(pl_str_split(&long_form, '\n'), "("), '.');
    PL_VEC(pl_call) frames = {0};
    while (long_form.len && frames.count < MAX_FRAMES) {
        pl_str line = pl_str_split(&long_form, '\n'), function = pl_str_before(line, "(");
        pl_str place = pl_str_drop(pl_str_take(line, line.len - pl_str_ends(line, ")")), function.len + 1);
        pl_call frame = {.function = pl_str_copy(scratch, function)};
        if (!is_foreign(function) && read_place(scratch, place, &frame))
            PL_PUSH(scratch, frames, frame);
    }
    pl_call only = {0};
    // PySpark itself sets only the short form, and leaves its own files there for what it runs on the user's behalf.
    if (!frames.count && read_place(scratch, pl_str_after(short_form, " at "), &only) &&
        pl_str_ends(pl_str_of(only.file), ".py") && !strstr(only.file, "/pyspark/")) {
        method = pl_str_before(short_form, " at ");
        PL_PUSH(scratch, frames, only);
    }
    const pl_call *call = NULL;
    for (size_t i = frames.count; i-- > 0;) {
        frames.items[i].caller = call;
        frames.items[i].method = i ? "" : pl_str_copy(scratch, method);
        call = pl_keep_call(calls, &frames.items[i]);
    }
    return call;
}
