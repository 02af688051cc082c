// Tokens of data types. Spark does not quote the names of fields, so a name runs up to the colon that a type follows.
#include "type_grammar.h"

/*!include:re2c "span.re" */
/*!re2c
    re2c:tags = 1;
    end = [\x00];
    digits = [0-9]{1,9};
    word = [A-Za-z_] [A-Za-z0-9_.]*;
    collation = " collate " word;
    other = (word | "interval " [a-z ]+) ("(" [^\x00()<>:]* ")")? collation?;
    complex = "array<" | "map<" | "struct<";
*/

static int number_at(const char *digit) {
    int number = 0;
    for (; *digit >= '0' && *digit <= '9'; digit++)
        number = number * 10 + (*digit - '0');
    return number;
}

static int close_type(pl_type_reader *reader, int token) {
    pl_data_type *type = reader->open.items[--reader->open.count];
    type->text = pl_str_between(type->text.ptr, reader->cursor);
    type->is_partial |= token == PL_T_CUT;
    reader->wants = PL_WANTS_SEPARATOR;
    return token;
}

// Reads the name of a type into `type`, and returns where it ends.
static const char *read_name(pl_data_type *type, const char *cursor, const char *limit) {
    const char *marker = NULL, *first = NULL, *second = NULL;
    /*!stags:re2c format = 'const char *@@ = NULL;'; */
    pl_type_kind kind = PL_TYPE_UNKNOWN;
    do {
        /*!re2c
            "array<"        { kind = PL_TYPE_ARRAY; break; }
            "map<"          { kind = PL_TYPE_MAP; break; }
            "struct<"       { kind = PL_TYPE_STRUCT; break; }
            "boolean"       { kind = PL_TYPE_BOOLEAN; break; }
            "tinyint"       { kind = PL_TYPE_TINYINT; break; }
            "smallint"      { kind = PL_TYPE_SMALLINT; break; }
            "int"           { kind = PL_TYPE_INT; break; }
            "bigint"        { kind = PL_TYPE_BIGINT; break; }
            "float"         { kind = PL_TYPE_FLOAT; break; }
            "double"        { kind = PL_TYPE_DOUBLE; break; }
            "binary"        { kind = PL_TYPE_BINARY; break; }
            "date"          { kind = PL_TYPE_DATE; break; }
            "timestamp"     { kind = PL_TYPE_TIMESTAMP; break; }
            "timestamp_ntz" { kind = PL_TYPE_TIMESTAMP_NTZ; break; }
            "variant"       { kind = PL_TYPE_VARIANT; break; }
            "interval" (" " [a-z ]+)? { kind = PL_TYPE_INTERVAL; break; }
            "time(" @first digits ")" { kind = PL_TYPE_TIME; type->precision = number_at(first); break; }
            "decimal(" @first digits "," @second "-"? digits ")" {
                kind = PL_TYPE_DECIMAL;
                type->precision = number_at(first);
                type->scale = *second == '-' ? -number_at(second + 1) : number_at(second);
                break;
            }
            ("string" | "var"? "char(" @first digits ")") (" collate " @second word)? {
                kind = !first ? PL_TYPE_STRING : *type->text.ptr == 'v' ? PL_TYPE_VARCHAR : PL_TYPE_CHAR;
                type->length = first ? number_at(first) : 0;
                if (second && !pl_str_is(pl_str_between(second, cursor), "UTF8_BINARY"))
                    type->collation = pl_str_between(second, cursor);
                break;
            }
            other           { kind = PL_TYPE_OTHER; break; }
            *               { break; }
        */
    } while (0);
    type->kind = kind;
    return cursor;
}

static int type(pl_data_type **value, pl_type_reader *reader) {
    pl_data_type *type = *value = pl_alloc_bytes(reader->arena, sizeof *type);
    *type = (pl_data_type){.text.ptr = reader->cursor, .field_name = reader->field_name};
    reader->field_name = (pl_str){0};
    const char *end = reader->cursor = read_name(type, reader->cursor, reader->limit);
    if (pl_type_is_complex(type)) {
        reader->wants = type->kind == PL_TYPE_STRUCT ? PL_WANTS_FIELD : PL_WANTS_TYPE;
        PL_PUSH(reader->arena, reader->open, type);
        return type->kind == PL_TYPE_STRUCT ? PL_T_STRUCT : type->kind == PL_TYPE_MAP ? PL_T_MAP : PL_T_ARRAY;
    }
    reader->wants = PL_WANTS_SEPARATOR;
    type->text = pl_str_between(type->text.ptr, end);
    // Without what closes it, "timestamp" may be the start of "timestamp_ntz".
    bool is_whole = end < reader->limit ? *end == ',' || *end == '>' : !reader->open.count;
    if (!is_whole || !pl_type_is_known(type)) {
        *type = (pl_data_type){.field_name = type->field_name, .is_partial = true};
        reader->cursor = reader->limit;
    }
    return PL_T_ATOMIC;
}

static int field(pl_data_type **value, pl_type_reader *reader) {
    const char *start = reader->cursor, *cursor = start, *limit = reader->limit, *marker = NULL;
    reader->wants = PL_WANTS_SEPARATOR;
    for (;;) {
        const char *here = cursor;
        /*!re2c
            ":" (complex | other [,>] | [^\x00:]* end) {
                reader->field_name = pl_str_between(start, here);
                reader->cursor = here + 1;
                return type(value, reader);
            }
            "... " digits " more field" "s"? { reader->cursor = cursor; return PL_T_ELIDED; }
            ">" ([,>] | end)    { if (here > start) continue;
                                  reader->cursor = here + 1;
                                  return close_type(reader, '>'); }
            end                 { reader->cursor = limit; return PL_T_ELIDED; }
            [^\x00:.>]+         { continue; }
            *                   { continue; }
        */
    }
}

static int separator(pl_type_reader *reader) {
    char next = reader->cursor < reader->limit ? *reader->cursor : 0;
    if (next == ',' && reader->open.count) {
        reader->cursor++;
        reader->wants = PL_LAST(reader->open)->kind == PL_TYPE_STRUCT ? PL_WANTS_FIELD : PL_WANTS_TYPE;
        return ',';
    }
    if (!reader->open.count)
        return PL_T_YYEOF;
    reader->cursor = next == '>' ? reader->cursor + 1 : reader->limit;
    return close_type(reader, next == '>' ? '>' : PL_T_CUT);
}

int pl_type_lex(pl_data_type **value, pl_type_reader *reader) {
    *value = NULL;
    return reader->wants == PL_WANTS_TYPE    ? type(value, reader)
           : reader->wants == PL_WANTS_FIELD ? field(value, reader)
                                             : separator(reader);
}
