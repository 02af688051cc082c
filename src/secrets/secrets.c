// Every byte of every plan passes here, so the text is first sifted, sixteen bytes at a time, for the few places that
// deserve a closer look.
#include <stdlib.h>

#include "base/buf.h"
#include "base/lanes.h"
#include "secrets/search.h"

const char *pl_search_add(pl_secret_search *search, pl_str secret) {
    if (secret.len)
        PL_PUSH(search->arena, search->found, secret);
    return pl_str_end(secret);
}

// Each name in secret_lexemes.re holds one of these, in either case; so do "://" and Oracle's URL.
PL_INLINE pl_lanes may_name_secret(pl_lanes first, pl_lanes second, pl_lanes third) {
    pl_lanes a = first | ' ', b = second | ' ', c = third | ' ';
    pl_lanes key_or_token = (a == 'k') & (b == 'e'),
             secret_or_crypt = (a == 'c') & (b == 'r') & ((c == 'e') | (c == 'y'));
    pl_lanes pass_or_sas = (b == 'a') & (c == 's') & ((a | 3) == 's'), pwd = (a == 'p') & (b == 'w');
    pl_lanes sig_or_basic = (a == 's') & (b == 'i') & ((c | 4) == 'g');
    pl_lanes auth = (a == 'a') & (b == 'u'), bearer = (a == 'b') & (b == 'e');
    pl_lanes identified_or_akia = (b == 'i') & (((a == 'f') & (c == 'e')) | (third == 'A'));
    pl_lanes connection_string = (a == 'n') & (b == 's') & (c == 't');
    pl_lanes url = (first == ':') & ((second | 0x40) == 'o');
    return key_or_token | secret_or_crypt | pass_or_sas | pwd | sig_or_basic | auth | bearer | identified_or_akia |
           connection_string | url;
}

static bool is_name_byte(char c) {
    return pl_is_word_byte(c) || c == '.' || c == '-';
}

static void find_by_names(pl_secret_search *search) {
    const char *end = pl_str_end(search->text), *done = search->text.ptr;
    for (pl_str rest; (rest = pl_find_lanes(pl_search_from(search, done), may_name_secret)).len;) {
        const char *start = rest.ptr, *stop = rest.ptr;
        if (*start == ':') {
            done = pl_find_url_password(search, start);
            continue;
        }
        while (stop < end && is_name_byte(*stop) && !(*stop == '-' && stop + 1 < end && stop[1] == '>'))
            stop++;
        if (stop == start || (stop < end && *stop == '#')) { // a column, as most are
            done = stop + 1;
            continue;
        }
        while (start > done && is_name_byte(start[-1]))
            start--;
        if (*start == 'A') // the id of an AWS key is too short for find_by_forms
            pl_search_add(search, pl_lex_credential(pl_search_from(search, start)));
        done = pl_find_named_secret(search, pl_str_between(start, stop));
    }
}

PL_INLINE pl_lanes ends_run(pl_lanes first, pl_lanes second, pl_lanes third) {
    (void)second;
    (void)third;
    return (first < '+') | (first == ',');
}

PL_INLINE pl_lanes is_dots_or_dashes(pl_lanes first, pl_lanes second, pl_lanes third) {
    return (first == second) & (first == third) & ((first == '.') | (first == '-'));
}

static bool is_run_byte(char c) {
    return (signed char)c >= '+' && c != ',';
}

// Tries the start of each word in the run of bytes around `at`, and returns the end of the run.
static const char *find_in_run(pl_secret_search *search, const char *at, const char *done) {
    const char *end = pl_str_end(search->text);
    while (at > done && is_run_byte(at[-1]))
        at--;
    for (char previous = ' '; at < end && is_run_byte(*at); previous = *at++) {
        if (pl_is_word_byte(previous) || previous == '-' || previous == '+')
            continue;
        pl_str rest = pl_search_from(search, at), secret = pl_lex_credential(rest);
        secret = secret.len ? secret : pl_lex_storage_key(rest);
        if (secret.len) {
            bool is_column = pl_str_starts(pl_search_from(search, pl_str_end(secret)), "#");
            return is_column ? pl_str_end(secret) : pl_search_add(search, secret);
        }
    }
    return at;
}

// A credential that is known by its form is a run of 31 bytes or more, so it fills one of the text's blocks of sixteen.
// Else it is cut short by "...", or it is a private key after "-----BEGIN".
static void find_by_forms(pl_secret_search *search) {
    const size_t width = sizeof(pl_lanes);
    const char *done = search->text.ptr;
    for (pl_str rest = search->text; rest.len; rest = pl_str_drop(rest, width)) {
        char padded[sizeof(pl_lanes) + 2] = {0};
        const char *block = rest.len < sizeof padded ? memcpy(padded, rest.ptr, rest.len) : rest.ptr;
        bool is_full = pl_first_lane(pl_test_lanes(block, ends_run)) == width;
        if (!is_full && pl_first_lane(pl_test_lanes(block, is_dots_or_dashes)) == width)
            continue;
        for (const char *at = rest.ptr; at < pl_str_end(pl_str_take(rest, width)); at++)
            if (at >= done && is_run_byte(*at))
                done = find_in_run(search, at, done);
    }
}

static int by_start(const void *left, const void *right) {
    const pl_str *a = left, *b = right;
    return (a->ptr > b->ptr) - (a->ptr < b->ptr);
}

// Secrets and masks, with those that overlap joined.
static pl_secrets find_all(pl_arena *arena, pl_str text) {
    pl_secret_search search = {arena, text, .calls_end = text.ptr};
    if (!text.len)
        return search.found;
    find_by_names(&search);
    find_by_forms(&search);
    pl_secrets all = search.found;
    if (all.count > 1)
        qsort(all.items, all.count, sizeof *all.items, by_start);
    all.count = 0;
    PL_EACH (i, search.found) {
        pl_str next = search.found.items[i];
        if (!all.count || next.ptr > pl_str_end(PL_LAST(all)))
            all.items[all.count++] = next;
        else if (pl_str_end(next) > pl_str_end(PL_LAST(all)))
            PL_LAST(all) = pl_str_between(PL_LAST(all).ptr, pl_str_end(next));
    }
    return all;
}

// Ours, with whatever stood after the secret; Spark's "*********(redacted)"; or Databricks'.
static bool is_mask(pl_str value) {
    bool is_ours =
        pl_str_starts(value, PL_MASK) && !(value.len > strlen(PL_MASK) && pl_is_word_byte(value.ptr[strlen(PL_MASK)]));
    return is_ours || pl_str_is(value, "[REDACTED]");
}

pl_secrets pl_find_secrets(pl_arena *arena, pl_str text) {
    pl_secrets all = find_all(arena, text), secrets = {all.items, 0, all.capacity};
    PL_EACH (i, all)
        if (!is_mask(all.items[i]))
            secrets.items[secrets.count++] = all.items[i];
    return secrets;
}

pl_str pl_hide_secrets(pl_arena *arena, pl_str text) {
    pl_secrets secrets = pl_find_secrets(arena, text);
    if (!secrets.count)
        return text;
    pl_buf hidden = {.arena = arena};
    const char *copied = text.ptr;
    PL_EACH (i, secrets) {
        pl_buf_add(&hidden, pl_str_between(copied, secrets.items[i].ptr));
        pl_buf_puts(&hidden, PL_MASK);
        copied = pl_str_end(secrets.items[i]);
    }
    pl_buf_add(&hidden, pl_str_between(copied, pl_str_end(text)));
    return (pl_str){pl_buf_text(&hidden), hidden.len};
}

// Text that was made from masked text has the mask after the name or the prefix that gave the secret away.
bool pl_holds_mask(pl_arena *arena, pl_str text) {
    if (pl_str_has(text, "*(redacted)") || pl_str_has(text, PL_MASK "=="))
        return true;
    for (pl_str rest = text; (rest = pl_str_drop(rest, pl_str_before(rest, PL_MASK).len)).len;) {
        size_t stars = 0;
        while (stars < rest.len && rest.ptr[stars] == '*')
            stars++;
        if (stars == strlen(PL_MASK) && rest.ptr > text.ptr && !strchr("'\" (", rest.ptr[-1]))
            return true;
        rest = pl_str_drop(rest, stars);
    }
    return pl_str_has(text, PL_MASK) && find_all(arena, text).count;
}
