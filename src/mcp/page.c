#include "mcp/page.h"

#include "base/text.h"
#include "base/units.h"

enum {
    RESERVED_BYTES = 320 // for the JSON around the text, and the last line
};

// People cannot see these, and a model reads them as letters.
static bool is_tag_character(uint32_t code) {
    return code >= 0xE0000 && code <= 0xE007F;
}

// Adds as much of `line` as fits in `*room` once it is a JSON string, and says whether that is all of it.
static bool add_line(pl_buf *page, pl_str line, size_t *room) {
    while (line.len) {
        size_t before = page->len;
        uint32_t code = pl_utf8_next(&line);
        bool is_spelled = is_tag_character(code) || pl_is_control(code);
        if (is_spelled)
            pl_buf_printf(page, "\\u{%x}", (unsigned)code);
        else
            pl_buf_add_utf8(page, code);
        size_t cost = page->len - before + (is_spelled || code == '"' || code == '\\');
        if (cost + sizeof "\\n" > *room) {
            page->len = before;
            return false;
        }
        *room -= cost;
    }
    if (*room < sizeof "\\n")
        return false;
    pl_buf_puts(page, "\n");
    *room -= strlen("\\n");
    return true;
}

static size_t count_lines(pl_str text) {
    size_t count = 0;
    for (; text.len; pl_str_split(&text, '\n'))
        count++;
    return count;
}

// A place between two lines.
typedef struct cut {
    size_t line; // the number of the next
    pl_str rest;
    size_t page_bytes;
} cut;

pl_str pl_mcp_page(pl_arena *arena, pl_str text, size_t first_line, size_t max_bytes) {
    size_t lines = count_lines(text), room = max_bytes - RESERVED_BYTES;
    if (first_line > 1 && first_line > lines)
        return pl_str_of(
            pl_format(arena, "[The answer has only %s.]\n", pl_format_plural(arena, (double)lines, "line")));
    cut end = {1, text}, after_blank = {0};
    for (; end.line < first_line; end.line++)
        pl_str_split(&end.rest, '\n');
    pl_buf page = {arena};
    for (pl_str rest = end.rest; rest.len;) {
        pl_str line = pl_str_split(&rest, '\n');
        if (!add_line(&page, line, &room))
            break;
        end = (cut){end.line + 1, rest, page.len};
        after_blank = line.len ? after_blank : end;
    }
    if (!end.rest.len)
        return pl_buf_str(&page);
    if (end.line == first_line) {
        pl_buf_printf(&page, "\n[Left out: the rest of line %zu, which needs a larger max_bytes.]\n", end.line++);
        pl_str_split(&end.rest, '\n');
    } else {
        // A finding or a table stays whole, unless that would waste much of the page.
        end = after_blank.page_bytes > end.page_bytes / 2 ? after_blank : end;
        page.len = end.page_bytes;
    }
    if (end.rest.len)
        pl_buf_printf(&page, "[Left out: lines %zu to %zu (%s). Go on with from_line=%zu, or raise max_bytes.]\n",
                      end.line, lines, pl_format_bytes(arena, (double)end.rest.len), end.line);
    return pl_buf_str(&page);
}
