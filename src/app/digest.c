#include "app/digest.h"

#include <ctype.h>

#include "base/hash.h"
#include "base/map.h"

// A table is written by its path and read by its name, and all that the two share is their last part.
uint64_t pl_hash_table_name(const char *address) {
    pl_str rest = pl_str_of(address), name = {0};
    while (rest.len && (!name.len || pl_str_has(name, "="))) {
        name = pl_str_after_last(rest, '/');
        rest.len -= name.len + (name.len < rest.len);
    }
    name = strchr(address, '/') ? name : pl_str_after_last(name, '.');
    uint64_t hash = 0;
    for (size_t i = 0; i < name.len; i++)
        hash = name.ptr[i] == '`' ? hash : pl_hash_int(hash, (uint64_t)tolower((unsigned char)name.ptr[i]));
    return hash;
}

const uint64_t *pl_input_versions(pl_arena *arena, const pl_app *app) {
    uint64_t *versions = PL_NEW_ARRAY(arena, uint64_t, app->queries.count);
    pl_map last_writes = {0};
    PL_EACH (i, app->queries) {
        pl_query *query = app->queries.items[i];
        for (size_t read = 0; query->digest && read < query->digest->reads.count; read++) {
            const pl_query *write =
                pl_map_get(&last_writes, pl_hash_table_name(query->digest->reads.items[read].table));
            versions[i] = write && (uint64_t)write->id >= versions[i] ? (uint64_t)write->id + 1 : versions[i];
        }
        // Each test has its own data, and what a test looks at is none of the job's work.
        if (query->action.test)
            versions[i] =
                pl_hash_int(pl_hash_int(versions[i], query->action.test_case), query->action.is_tests_own ? i + 1 : 0);
        if (*query->target)
            *pl_map_slot(arena, &last_writes, pl_hash_table_name(query->target)) = query;
    }
    return versions;
}

bool pl_is_same_table(const char *a, const char *b) {
    bool are_paths = strchr(a, '/') && strchr(b, '/');
    if (!are_paths)
        return *a && *b && pl_hash_table_name(a) == pl_hash_table_name(b);
    size_t shorter = strlen(a) < strlen(b) ? strlen(a) : strlen(b);
    return strncmp(a, b, shorter) == 0 && (a[shorter] == '/' || b[shorter] == '/' || a[shorter] == b[shorter]);
}
