// What a finished query keeps of its plan, so that rules can look across queries while a log is streamed.
#ifndef PL_APP_DIGEST_H
#define PL_APP_DIGEST_H

#include "app/application.h"

typedef struct pl_table_read {
    const char *table;  // its qualified name or path; empty when that is not printed
    const char *name;   // for a message
    double bytes, rows; // or PL_UNKNOWN
} pl_table_read;

// A subtree that ran, and that would be worth keeping if another query needed it too.
typedef struct pl_costly_subtree {
    uint64_t proof;         // see analysis/subtree.h
    size_t parent;          // the place of the nearest such subtree that holds it, or SIZE_MAX
    const char *work;       // "the aggregate of orders"
    double task_ms, cpu_ms; // of the stages that it fills
} pl_costly_subtree;

struct pl_digest {
    uint64_t hash, shape; // canonical, with and without literals; of the plan under any write
    uint64_t inputs;  // of the tables that it reads, and of the conditions by which their sources choose what to send
    const char *rows; // "orders and users"
    PL_VEC(pl_table_read) reads;
    PL_VEC(pl_costly_subtree) subtrees; // each before those that it holds
    // Hashes of the sources, conditions and keys that decide its rows, whichever columns it wants of them; sorted.
    PL_VEC(uint64_t) steps;
    bool is_count;        // all that it returns is its number of rows
    bool is_partial_read; // it stops at a limit, as show() and take() do
    bool does_work;       // it does more than to read columnar files or a cache
};

// By the place of each query: a number that changes when the application writes to a table that the query reads.
const uint64_t *pl_input_versions(pl_arena *arena, const pl_app *app);

// Of the last part of a path or a qualified name, without partition folders.
uint64_t pl_hash_table_name(const char *address);

// Whether two paths or names are of one table.
bool pl_is_same_table(const char *a, const char *b);

#endif
