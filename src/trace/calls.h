// Keeps each call once, and says what makes two calls the same.
#ifndef PL_TRACE_CALLS_H
#define PL_TRACE_CALLS_H

#include "app/call.h"
#include "base/map.h"

typedef struct pl_calls {
    pl_arena *arena;
    pl_map by_stack;
} pl_calls;

// `call` may be in scratch memory, but its caller has been kept.
const pl_call *pl_keep_call(pl_calls *calls, const pl_call *call);

// Equal for calls at one place, whoever called them.
uint64_t pl_place_key(const pl_call *call);
// Equal only if their callers are at the same places too.
uint64_t pl_stack_key(const pl_call *call);

// The recorder's hash of a name, in which case does not count.
uint32_t pl_name_hash(pl_str name);
// The same of a line's letters, without its strings and its comment.
uint32_t pl_line_checksum(pl_str line);

// The user's frames in the long form of a call site, "com.acme.Job$.main(Job.scala:12)" one a line under the name of
// Spark's method; or else the place in its short form, "collect at job.py:12". NULL if neither has one.
const pl_call *pl_read_call_site(pl_calls *calls, pl_arena *scratch, pl_str short_form, pl_str long_form);

#endif
