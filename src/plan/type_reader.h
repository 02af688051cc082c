// What the lexer and the grammar of data types share.
#ifndef PL_PLAN_TYPE_READER_H
#define PL_PLAN_TYPE_READER_H

#include "base/vec.h"
#include "plan/data_type.h"

typedef struct pl_type_reader {
    pl_arena *arena;
    const char *cursor, *limit;
    enum {
        PL_WANTS_TYPE,
        PL_WANTS_FIELD,
        PL_WANTS_SEPARATOR
    } wants;
    PL_VEC(pl_data_type *) open; // the types whose ">" is still to come
    pl_str field_name;           // of the type that comes next
    pl_data_type *result;
} pl_type_reader;

int pl_type_lex(pl_data_type **value, pl_type_reader *reader);

#endif
