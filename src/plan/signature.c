#include "plan/signature.h"

#include <ctype.h>
#include <stdlib.h>

#include "plan/function.h"

// In name order, and with the arguments that Spark prints, which include the defaults.
static const pl_signature SIGNATURES[] = {
    {"abs", "=", '='},
    {"acos", "f", 'f'},
    {"add_months", "di", 'd'},
    {"any_value", "=b", '='},
    {"approx_count_distinct", "?f", 'l'},
    {"array", "=*", '?'},
    {"array_contains", "??", 'b'},
    {"array_distinct", "=", '='},
    {"array_join", "?ss", 's'},
    {"array_max", "?", '?'},
    {"array_min", "?", '?'},
    {"array_size", "?", 'i'},
    {"ascii", "s", 'i'},
    {"asin", "f", 'f'},
    {"atan", "f", 'f'},
    {"avg", "?", '?'},
    {"bit_and", "=", '='},
    {"bit_or", "=", '='},
    {"bit_xor", "=", '='},
    {"bround", "=i", '='},
    {"cardinality", "?", 'i'},
    {"cbrt", "f", 'f'},
    {"ceil", "?i", '?'},
    {"ceiling", "?i", '?'},
    {"char_length", "s", 'i'},
    {"character_length", "s", 'i'},
    {"chr", "l", 's'},
    {"coalesce", "=*", '='},
    {"collect_list", "?", '?'},
    {"collect_set", "?", '?'},
    {"concat", "=*", '='},
    {"concat_ws", "s*", 's'},
    {"contains", "ss", 'b'},
    {"conv", "sii", 's'},
    {"corr", "ff", 'f'},
    {"cos", "f", 'f'},
    {"count", "?*", 'l'},
    {"crc32", "y", 'l'},
    {"cume_dist", "", 'f'},
    {"curdate", "", 'd'},
    {"current_date", "", 'd'},
    {"current_timestamp", "", 't'},
    {"date_add", "di", 'd'},
    {"date_diff", "dd", 'i'},
    {"date_format", "ts", 's'},
    {"date_from_unix_date", "i", 'd'},
    {"date_sub", "di", 'd'},
    {"date_trunc", "st", 't'},
    {"dateadd", "di", 'd'},
    {"datediff", "dd", 'i'},
    {"day", "d", 'i'},
    {"dayofmonth", "d", 'i'},
    {"dayofweek", "d", 'i'},
    {"dayofyear", "d", 'i'},
    {"dense_rank", "", 'i'},
    {"element_at", "??", '?'},
    {"endswith", "ss", 'b'},
    {"exp", "f", 'f'},
    {"explode", "?", '?'},
    {"find_in_set", "ss", 'i'},
    {"first", "=b", '='},
    {"first_value", "=b", '='},
    {"floor", "?i", '?'},
    {"format_number", "?i", 's'},
    {"format_string", "s?*", 's'},
    {"from_unixtime", "ls", 's'},
    {"from_utc_timestamp", "ts", 't'},
    {"get_json_object", "ss", 's'},
    {"gettimestamp", "ss-", '?'},
    {"greatest", "=*", '='},
    {"hash", "?*", 'i'},
    {"hex", "?", 's'},
    {"hour", "?", 'i'},
    {"initcap", "s", 's'},
    {"instr", "ss", 'i'},
    {"isnan", "f", 'b'},
    {"isnotnull", "?", 'b'},
    {"isnull", "?", 'b'},
    {"lag", "=i=", '='},
    {"last", "=b", '='},
    {"last_day", "d", 'd'},
    {"last_value", "=b", '='},
    {"lcase", "s", 's'},
    {"lead", "=i=", '='},
    {"least", "=*", '='},
    {"len", "s", 'i'},
    {"length", "s", 'i'},
    {"levenshtein", "ss", 'i'},
    {"ln", "f", 'f'},
    {"localtimestamp", "", '?'},
    {"locate", "ssi", 'i'},
    {"log", "ff", 'f'},
    {"log10", "f", 'f'},
    {"log2", "f", 'f'},
    {"lower", "s", 's'},
    {"lpad", "sis", 's'},
    {"ltrim", "s", 's'},
    {"make_date", "iii", 'd'},
    {"map_keys", "?", '?'},
    {"map_values", "?", '?'},
    {"max", "=", '='},
    {"max_by", "=?", '='},
    {"md5", "y", 's'},
    {"min", "=", '='},
    {"min_by", "=?", '='},
    {"minute", "?", 'i'},
    {"month", "d", 'i'},
    {"months_between", "ttb", 'f'},
    {"nanvl", "=*", '='},
    {"next_day", "ds", 'd'},
    {"now", "", 't'},
    {"ntile", "i", 'i'},
    {"octet_length", "s", 'i'},
    {"percent_rank", "", 'f'},
    {"pmod", "==", '='},
    {"position", "ssi", 'i'},
    {"pow", "ff", 'f'},
    {"power", "ff", 'f'},
    {"quarter", "d", 'i'},
    {"rank", "", 'i'},
    {"regexp_extract", "ssi", 's'},
    {"regexp_replace", "sssi", 's'},
    {"repeat", "si", 's'},
    {"replace", "sss", 's'},
    {"reverse", "=", '='},
    {"rlike", "ss", 'b'},
    {"round", "=i", '='},
    {"row_number", "", 'i'},
    {"rpad", "sis", 's'},
    {"rtrim", "s", 's'},
    {"second", "?", 'i'},
    {"sha1", "y", 's'},
    {"sha2", "yi", 's'},
    {"shiftleft", "=i", '='},
    {"shiftright", "=i", '='},
    {"sign", "f", 'f'},
    {"signum", "f", 'f'},
    {"sin", "f", 'f'},
    {"size", "?", 'i'},
    {"slice", "=ii", '='},
    {"sort_array", "=b", '='},
    {"soundex", "s", 's'},
    {"split", "ssi", '?'},
    {"sqrt", "f", 'f'},
    {"startswith", "ss", 'b'},
    {"stddev", "f", 'f'},
    {"stddev_pop", "f", 'f'},
    {"stddev_samp", "f", 'f'},
    {"substr", "sii", 's'},
    {"substring", "sii", 's'},
    {"substring_index", "ssi", 's'},
    {"sum", "?", '?'},
    {"tan", "f", 'f'},
    {"timestamp_micros", "l", 't'},
    {"timestamp_millis", "l", 't'},
    {"timestamp_seconds", "l", 't'},
    {"timestampadd", "ki=", '='},
    {"timestampdiff", "ktt", 'l'},
    {"to_unix_timestamp", "?s", 'l'},
    {"to_utc_timestamp", "ts", 't'},
    {"translate", "sss", 's'},
    {"trim", "s", 's'},
    {"trunc", "ds", 'd'},
    {"ucase", "s", 's'},
    {"unix_date", "d", 'i'},
    {"unix_micros", "t", 'l'},
    {"unix_millis", "t", 'l'},
    {"unix_seconds", "t", 'l'},
    {"unix_timestamp", "?s", 'l'},
    {"upper", "s", 's'},
    {"var_pop", "f", 'f'},
    {"var_samp", "f", 'f'},
    {"variance", "f", 'f'},
    {"weekday", "d", 'i'},
    {"weekofyear", "d", 'i'},
    {"xxhash64", "?*", 'l'},
    {"year", "d", 'i'},
};

static int compare_with_row(const void *name, const void *row) {
    const pl_str *wanted = name;
    const char *listed = ((const pl_signature *)row)->name;
    for (size_t i = 0; i < wanted->len; i++) {
        int difference = tolower((unsigned char)wanted->ptr[i]) - listed[i];
        if (difference || !listed[i])
            return listed[i] ? difference : 1;
    }
    return -listed[wanted->len];
}

const pl_signature *pl_signature_of(const pl_expr *call) {
    if (!pl_expr_is(call, PL_EXPR_CALL))
        return NULL;
    pl_str name = pl_function_name(call);
    return bsearch(&name, SIGNATURES, PL_COUNT(SIGNATURES), sizeof *SIGNATURES, compare_with_row);
}

pl_slot pl_parameter_slot(const pl_expr *call, const pl_signature *signature, size_t index) {
    bool ends_with_seed = pl_expr_is_call(call, "hash") || pl_expr_is_call(call, "xxhash64");
    if (ends_with_seed && index + 1 == call->count)
        return PL_SLOT_INTERNAL;
    size_t count = strcspn(signature->parameters, "*");
    if (index < count)
        return (pl_slot)signature->parameters[index];
    return signature->parameters[count] ? (pl_slot)signature->parameters[count - 1] : PL_SLOT_INTERNAL;
}

#define TYPE(type_kind, name)                                                                                          \
    {                                                                                                                  \
        .kind = (type_kind), .text = { name, sizeof(name) - 1 }                                                        \
    }

const pl_data_type *pl_slot_type(pl_slot slot) {
    static const pl_data_type BOOLEAN = TYPE(PL_TYPE_BOOLEAN, "boolean"), INT = TYPE(PL_TYPE_INT, "int"),
                              DOUBLE = TYPE(PL_TYPE_DOUBLE, "double"), BINARY = TYPE(PL_TYPE_BINARY, "binary");
    switch (slot) {
    case PL_SLOT_BOOLEAN:
        return &BOOLEAN;
    case PL_SLOT_INT:
        return &INT;
    case PL_SLOT_BIGINT:
        return &PL_BIGINT_TYPE;
    case PL_SLOT_DOUBLE:
        return &DOUBLE;
    case PL_SLOT_STRING:
        return &PL_STRING_TYPE;
    case PL_SLOT_BINARY:
        return &BINARY;
    case PL_SLOT_DATE:
        return &PL_DATE_TYPE;
    case PL_SLOT_TIMESTAMP:
        return &PL_TIMESTAMP_TYPE;
    default:
        return &PL_UNKNOWN_TYPE;
    }
}

const char *pl_signature_table_name(size_t index) {
    return index < PL_COUNT(SIGNATURES) ? SIGNATURES[index].name : NULL;
}
