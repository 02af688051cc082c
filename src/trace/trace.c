#include "trace/trace.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/buf.h"

enum {
    MAX_CALLERS = 64
};

static const char *const KINDS[PL_NODE_KIND_COUNT] = {
    "any",       "read",  "cache",  "alias",  "udf",      "filter", "join",        "semi",
    "aggregate", "total", "expand", "window", "generate", "sort",   "repartition", "rebalance",
    "coalesce",  "union", "limit",  "sample", "code",     "write",
};

typedef struct reader {
    pl_calls *calls;
    pl_arena *scratch;
    pl_trace *trace;
    PL_VEC(const pl_call *) numbered;
    pl_str fields; // the rest of the record
    bool is_faulty;
} reader;

static int64_t take_number(reader *self, int64_t least, int64_t end) {
    int64_t number;
    if (pl_str_to_int(pl_str_split(&self->fields, ' '), &number) && number >= least && number < end)
        return number;
    self->is_faulty = true;
    return least;
}

static const char *take_text(reader *self, pl_arena *arena) {
    pl_str field = pl_str_split(&self->fields, ' ');
    char *text = pl_str_copy(arena, field), *out = text;
    for (const char *in = text; *in; in++) {
        if (*in == '%' && isxdigit((unsigned char)in[1]) && isxdigit((unsigned char)in[2])) {
            *out++ = (char)strtol((const char[]){in[1], in[2], '\0'}, NULL, 16);
            in += 2;
        } else {
            *out++ = *in;
        }
    }
    *out = '\0';
    return text;
}

static const pl_call *take_call(reader *self) {
    int64_t number = take_number(self, -1, (int64_t)self->numbered.count);
    return number < 0 ? NULL : self->numbered.items[number];
}

static void read_call(reader *self) {
    pl_call call = {.caller = take_call(self), .is_recorded = true};
    call.line = (size_t)take_number(self, 0, INT32_MAX);
    call.column = (size_t)take_number(self, 0, INT32_MAX);
    call.checksum = (uint32_t)take_number(self, 0, INT32_MAX);
    const char **texts[] = {&call.method, &call.function, &call.file, &call.comment};
    for (size_t i = 0; i < PL_COUNT(texts); i++)
        *texts[i] = take_text(self, self->scratch);
    size_t callers = 0;
    for (const pl_call *caller = call.caller; caller; caller = caller->caller)
        callers++;
    self->is_faulty |= callers > MAX_CALLERS || !*call.file;
    PL_PUSH(self->scratch, self->numbered, pl_keep_call(self->calls, &call));
}

static void read_step(reader *self, bool is_sql) {
    pl_step step = {take_call(self), is_sql};
    while (self->fields.len)
        PL_PUSH(self->scratch, step.inputs, (size_t)take_number(self, 0, (int64_t)self->trace->steps.count));
    PL_PUSH(self->scratch, self->trace->steps, step);
}

static pl_node_kind kind_named(pl_str name) {
    for (int i = 0; i < PL_NODE_KIND_COUNT; i++)
        if (pl_str_is(name, KINDS[i]))
            return (pl_node_kind)i;
    return PL_NODE_ANY;
}

static void read_nodes(reader *self, pl_str kinds) {
    pl_node node = {.count = -1};
    while (self->fields.len && !self->is_faulty) {
        if (pl_str_eat(&self->fields, "#"))
            PL_PUSH(self->scratch, node.ids, take_number(self, 0, INT64_MAX));
        else if (pl_str_eat(&self->fields, "d"))
            PL_PUSH(self->scratch, node.names, take_number(self, 0, INT64_MAX));
        else if (pl_str_eat(&self->fields, "w"))
            PL_PUSH(self->scratch, node.words, take_number(self, 0, INT64_MAX));
        else if (pl_str_eat(&self->fields, "n"))
            node.count = take_number(self, 0, INT64_MAX);
        else
            node.is_partial |= pl_str_is(pl_str_split(&self->fields, ' '), "?");
    }
    self->is_faulty |= !self->trace->steps.count;
    for (size_t count = 0; kinds.len && !self->is_faulty; self->is_faulty = ++count > PL_NODE_KIND_COUNT) {
        node.kind = kind_named(pl_str_split(&kinds, ','));
        PL_PUSH(self->scratch, PL_LAST(self->trace->steps).nodes, node);
    }
}

const pl_trace *pl_read_trace(pl_calls *calls, pl_arena *scratch, pl_str text) {
    if (!pl_str_eat(&text, "1;"))
        return NULL;
    pl_trace *trace = PL_NEW(scratch, pl_trace);
    reader self = {calls, scratch, trace};
    while (text.len && !self.is_faulty) {
        self.fields = pl_str_split(&text, ';');
        pl_str kind = pl_str_split(&self.fields, ' ');
        if (pl_str_is(kind, "test")) {
            trace->action.test = take_text(&self, calls->arena);
            trace->action.test_case = (uint32_t)take_number(&self, 0, INT32_MAX);
            trace->action.is_tests_own = take_number(&self, 0, 2);
        } else if (pl_str_is(kind, "call")) {
            read_call(&self);
        } else if (pl_str_is(kind, "step") || pl_str_is(kind, "sql")) {
            read_step(&self, pl_str_is(kind, "sql"));
        } else {
            read_nodes(&self, kind);
        }
    }
    if (self.is_faulty || !trace->steps.count)
        return NULL;
    const pl_step *last = &PL_LAST(trace->steps);
    trace->action.call = last->call;
    trace->action.is_read = last->nodes.count == 1 && last->nodes.items[0].kind == PL_NODE_READ;
    return trace;
}

pl_str pl_find_trace(pl_str below) {
    return pl_str_trim(pl_str_before(pl_str_after(below, "# planlint-trace "), "\n"));
}
