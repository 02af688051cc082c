// Photon lists its reasons after "because:", each followed by "Reference node:" and the operator's line.
#include "plan/photon.h"

/*!include:re2c "span.re" */

enum {
    MAX_REASONS = 32 // each operator that falls back is looked up among them
};

pl_photon_explanation pl_read_photon_explanation(pl_arena *arena, pl_str text) {
    const char *cursor = text.ptr, *limit = pl_str_end(text), *marker = NULL;
    const char *reason = NULL; // where the next one starts
    pl_photon_explanation result = {0};
    pl_str first_mention = {0};
    while (cursor < limit && result.reasons.count < MAX_REASONS) {
        const char *here = cursor;
        /*!re2c
            "is fully supported" { result.is_fully_supported = true; continue; }
            "the query because:" { reason = cursor; continue; }
            "because:"           { reason = reason ? reason : cursor; continue; }
            "Unsupported node: " { first_mention = first_mention.len ? first_mention : pl_str_between(cursor, limit); continue; }
            // Older runtimes spell it with a small letter.
            [Rr] "eference node:" [ \t\n]* {
                pl_str rest = pl_str_between(cursor, limit), node = pl_str_split(&rest, '\n');
                result.unsupported_node = result.unsupported_node.len ? result.unsupported_node : node;
                if (reason) {
                    PL_PUSH(arena, result.reasons, (pl_photon_reason){pl_str_between(reason, here), node});
                    reason = rest.ptr;
                }
                cursor = rest.ptr;
                continue;
            }
            * { continue; }
        */
    }
    if (reason && !result.reasons.count)
        PL_PUSH(arena, result.reasons, (pl_photon_reason){pl_str_between(reason, limit)});
    if (!result.unsupported_node.len)
        result.unsupported_node = pl_str_split(&first_mention, '\n');
    return result;
}
