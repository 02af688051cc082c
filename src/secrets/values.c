// Where a value ends. Spark quotes nothing, and a password can hold any punctuation, so punctuation ends a value only
// when what follows it looks like the syntax of a plan, a URL or a connection string.
#include "secrets/search.h"

static bool is_cut(pl_str text) {
    return pl_str_eat(&text, "...") && (!text.len || strchr(", \r\n)]", text.ptr[0]));
}

pl_str pl_before_cut(pl_str text) {
    size_t length = 0;
    while (length < text.len && !is_cut(pl_str_drop(text, length)))
        length++;
    return pl_str_take(text, length);
}

// `depth` counts the brackets that the value itself has opened.
static bool ends_before(pl_str rest, int *depth) {
    char c = rest.ptr[0];
    if (c == '(' || c == '[' || c == '{')
        ++*depth;
    else if (*depth && (c == ')' || c == ']' || c == '}'))
        --*depth;
    else if (!pl_is_word_byte(c))
        return is_cut(rest) || pl_lex_ends_value(rest);
    return false;
}

// ODBC and SQL Server put a value in braces, and double a brace inside. JSON is in braces too.
static size_t braced_length(pl_str text) {
    text = pl_str_before(pl_str_take(text, PL_SECRET_REACH), "\n");
    for (size_t i = 1; pl_str_starts(text, "{") && i < text.len; i++)
        if (text.ptr[i] == '}' && !pl_str_starts(pl_str_drop(text, i + 1), "}") &&
            pl_lex_ends_value(pl_str_drop(text, i)))
            return i + 1;
    return 0;
}

// The words from `length` on belong to the value if its list, map or connection string then goes on or closes.
static size_t with_further_words(pl_str text, size_t length, int depth) {
    bool passed_comma = false;
    for (size_t i = length; i < text.len && i < length + PL_SECRET_REACH && text.ptr[i] != '\n'; i++) {
        pl_str rest = pl_str_drop(text, i);
        bool is_id = rest.ptr[0] == '#' && pl_lex_id(pl_str_drop(rest, 1));
        if (is_id || (rest.ptr[0] == ' ' && pl_lex_resumes_syntax(rest)))
            break;
        if (ends_before(rest, &depth))
            return passed_comma && rest.ptr[0] == ')' ? length : i; // those were a call's other arguments
        if (!passed_comma && pl_str_starts(rest, ", ")) {
            passed_comma = true;
            length = i;
        }
    }
    return length;
}

pl_str pl_secret_value(pl_str text, bool may_hold_blanks) {
    size_t length = pl_lex_quoted(text);
    if (length || (length = braced_length(text)))
        return pl_str_take(text, length);
    int depth = 0;
    for (; length < text.len && (unsigned char)text.ptr[length] > ' '; length++) {
        pl_str rest = pl_str_drop(text, length);
        if (ends_before(rest, &depth))
            return pl_str_take(text, length);
        if (pl_str_starts(rest, ", "))
            break;
    }
    bool goes_on = may_hold_blanks && length && length < text.len;
    return pl_str_take(text, goes_on ? with_further_words(text, length, depth) : length);
}
