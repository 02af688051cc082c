#include "lsp/markup.h"

#include <ctype.h>

#include "base/text.h"

static bool is_letter_at(pl_str word, size_t index) {
    return index < word.len && (isalnum((unsigned char)word.ptr[index]) || (unsigned char)word.ptr[index] >= 0x80);
}

// Renderers make links of "www.a.b" and "a://b", and emphasis of an underscore that is not inside a word.
static bool is_harmless(pl_str word) {
    for (size_t i = 0; i < word.len; i++) {
        char c = word.ptr[i];
        bool is_last = i + 1 == word.len;
        if (c == '_' ? i == 0 || !isalnum((unsigned char)word.ptr[i - 1]) || is_last ||
                           !isalnum((unsigned char)word.ptr[i + 1])
            : c == '.' ? !is_last && !(i > 0 && isdigit((unsigned char)word.ptr[i - 1]) &&
                                       isdigit((unsigned char)word.ptr[i + 1]))
            : c == ':' ? !is_last
                       : !is_letter_at(word, i) && !strchr(",;()'\"%-+=/?", c))
            return false;
    }
    return true;
}

// A code span ends only at a run of backticks as long as the one that opened it.
static void add_code(pl_buf *out, pl_str word) {
    size_t longest = 0;
    for (size_t i = 0, run = 0; i < word.len; i++) {
        run = word.ptr[i] == '`' ? run + 1 : 0;
        longest = run > longest ? run : longest;
    }
    pl_buf_repeat(out, '`', longest + 1);
    pl_buf_printf(out, longest ? " %.*s " : "%.*s", PL_STR_ARG(word));
    pl_buf_repeat(out, '`', longest + 1);
}

// The end of the word that closes the parentheses that are open in `word`, so that a call stays in one piece.
static const char *end_of_call(pl_str word, const char *limit) {
    const char *end = word.ptr;
    for (long open = 0; end < limit && (open > 0 || *end != ' '); end++)
        open += (*end == '(') - (*end == ')');
    return end;
}

// Code spans, unlike backslashes, also read well in editors that show the Markdown itself.
static void add_text(pl_markup *markup, const char *text) {
    pl_buf printable = {.arena = markup->out.arena};
    pl_buf_add_printable(&printable, pl_str_of(text));
    for (pl_str rest = pl_buf_str(&printable); rest.len;) {
        pl_str word = pl_str_split(&rest, ' ');
        if (markup->is_markdown && !is_harmless(word)) {
            word = pl_str_between(word.ptr, end_of_call(word, printable.ptr + printable.len));
            rest = pl_str_drop(pl_str_between(word.ptr, printable.ptr + printable.len), word.len + 1);
            size_t code = word.len - pl_str_ends(word, ");");
            add_code(&markup->out, pl_str_take(word, code));
            pl_buf_add(&markup->out, pl_str_drop(word, code));
        } else {
            pl_buf_add(&markup->out, word);
        }
        pl_buf_puts(&markup->out, rest.len ? " " : "");
    }
}

void pl_markup_heading(pl_markup *markup, const char *bold, const char *text) {
    const char *stars = markup->is_markdown ? "**" : "";
    pl_buf_printf(&markup->out, "%s%s", markup->out.len ? "\n" : "", stars);
    add_text(markup, bold);
    pl_buf_printf(&markup->out, "%s: ", stars);
    add_text(markup, text);
    pl_buf_puts(&markup->out, "\n");
}

void pl_markup_item(pl_markup *markup, const char *label, const char *text) {
    if (!text || !*text)
        return;
    pl_buf_printf(&markup->out, "- %s: ", label);
    add_text(markup, text);
    pl_buf_puts(&markup->out, "\n");
}

void pl_markup_block(pl_markup *markup, pl_str lines) {
    if (lines.len)
        pl_buf_printf(&markup->out, markup->is_markdown ? "\n```text\n%.*s```\n" : "\n%.*s", PL_STR_ARG(lines));
}
