// Tells columns from literals, which Spark prints alike but for a column's id.
#include "base/hash.h"
#include "secrets/search.h"

// Takes the text up to the next "name#12" off the front of `rest`, and returns the name; NULL when there is none.
static pl_str next_column(pl_str *rest) {
    for (const char *start = rest->ptr, *hash; rest->len && (hash = memchr(rest->ptr, '#', rest->len));) {
        *rest = pl_str_between(hash + 1, pl_str_end(*rest));
        const char *name = hash;
        while (name > start && pl_is_word_byte(name[-1]))
            name--;
        if (pl_lex_id(*rest))
            return pl_str_between(name, hash);
    }
    return (pl_str){0};
}

// Few texts have a name that raises the question, so the names are gathered on demand.
bool pl_search_is_column(pl_secret_search *search, pl_str name) {
    for (pl_str rest = search->text, column; !search->knows_columns && (column = next_column(&rest)).ptr;)
        *pl_map_slot(search->arena, &search->columns, pl_hash_str(0, column)) = search;
    search->knows_columns = true;
    return name.len && pl_map_get(&search->columns, pl_hash_str(0, name));
}

bool pl_search_is_data(pl_secret_search *search, pl_str argument) {
    if (pl_lex_quoted(argument))
        return false;
    pl_str rest = argument;
    bool is_unresolved = pl_str_starts(argument, "'") && !pl_str_has(argument, "(");
    return is_unresolved || next_column(&rest).ptr || pl_search_is_column(search, argument);
}
