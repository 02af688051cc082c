/* Data types, as DataType.catalogString prints them. Where the text was cut, the lexer closes each open type with CUT. */
%require "3.8"
%expect 0
%define api.pure full
%define api.prefix {pl_type_yy}
%define api.token.prefix {PL_T_}
%define api.value.type {pl_data_type *}
%param {pl_type_reader *reader}

%code requires {
#include "plan/type_reader.h"
}

%code {
#define pl_type_yylex pl_type_lex
#define YYMALLOC(size) pl_alloc_bytes(reader->arena, size)
#define YYFREE(memory) (void)(memory)

/* A type that cannot be read is unknown, so there is nothing to report. */
static void yyerror(const pl_type_reader *reader, const char *message) {
    (void)reader, (void)message;
}

static pl_data_type *add(pl_data_type *outer, pl_data_type *inner) {
    *(outer->last ? &outer->last->next : &outer->first) = inner;
    outer->last = inner;
    outer->is_partial |= inner->is_partial;
    return outer;
}
}

%token ATOMIC "a type such as int" ARRAY "array<" MAP "map<" STRUCT "struct<"
%token ELIDED "... 3 more fields" CUT "the end of a cut text"

%%

start: type  { reader->result = $type; };

type:
  ATOMIC
| ARRAY type[element] close            { $$ = add($ARRAY, $element); }
| MAP type[key] ',' type[value] close  { $$ = add(add($MAP, $key), $value); }
| MAP type[key] CUT                    { $$ = add($MAP, $key); }
| STRUCT close
| fields close
;

fields:
  STRUCT type               { $$ = add($STRUCT, $type); }
| fields[struct] ',' type   { $$ = add($struct, $type); }
| STRUCT ELIDED             { $$ = $STRUCT; $$->is_partial = true; }
| fields[struct] ',' ELIDED { $$ = $struct; $$->is_partial = true; }
;

close: '>' | CUT;
