// The small patterns by which secrets are told. Each matches at the start of its text.
#ifndef PL_SECRETS_LEXEMES_H
#define PL_SECRETS_LEXEMES_H

#include "base/str.h"

typedef enum pl_name_kind {
    PL_NAME_PLAIN,
    PL_NAME_CIPHER,    // a function whose second argument is a key
    PL_NAME_PARAMETER, // names a secret only in a URL's query
    PL_NAME_AMBIGUOUS, // as often a column as a secret: token, account_key
    PL_NAME_SECRET,
} pl_name_kind;

// For a whole name, such as "fs.s3a.secret.key".
pl_name_kind pl_lex_secret_name(pl_str name);

// What stands between a name and its value.
typedef enum pl_separator_kind {
    PL_SEPARATOR_NONE,
    PL_SEPARATOR_EQUALS,        // name=value
    PL_SEPARATOR_SPACED_EQUALS, // name = value
    PL_SEPARATOR_ENTRY,         // name -> value, (name,Some(value))
    PL_SEPARATOR_COLON,         // name: value
    PL_SEPARATOR_QUOTED_COLON,  // "name": value
    PL_SEPARATOR_TUPLE,         // (name,value)
    PL_SEPARATOR_ARGUMENT,      // name, value
    PL_SEPARATOR_QUOTED_COMMA,  // "name", "value"
    PL_SEPARATOR_BLANK,         // name 'value', --name value
    PL_SEPARATOR_TAG,           // <name>value</name>
} pl_separator_kind;

typedef struct pl_separator {
    pl_separator_kind kind;
    size_t len;
} pl_separator;

pl_separator pl_lex_separator(pl_str text);

// The secret part of a credential that is known by its form alone; empty if `text` starts with none.
pl_str pl_lex_credential(pl_str text);
// The same for the key of an Azure storage account, which has no prefix.
pl_str pl_lex_storage_key(pl_str text);
// The secret after words such as "Bearer" or the "BY" of IDENTIFIED BY starts this far in; 0 without such words.
size_t pl_lex_secret_introduction(pl_str text);
// The length of "Basic " or another scheme of an Authorization header.
size_t pl_lex_authorization_scheme(pl_str text);
// From the colon of "://user:" or "jdbc:oracle:thin:user/", the length up to the password; 0 if none can follow.
size_t pl_lex_url_user(pl_str text);

// For a whole value: a switch, a placeholder or a pattern.
bool pl_lex_is_no_secret(pl_str value);
bool pl_lex_starts_with_type(pl_str text);
// The quoted string's length, or 0 if it is none or never closes.
size_t pl_lex_quoted(pl_str text);
// Whether a bare value ends before `text`, which starts with punctuation.
bool pl_lex_ends_value(pl_str text);
// Whether `text`, which starts with a blank, goes on as an expression, a sentence or another setting does.
bool pl_lex_resumes_syntax(pl_str text);
// Whether `text`, which follows a "#", starts with a column's id.
bool pl_lex_id(pl_str text);
// Whether `text` starts with the mode that follows an AES key.
bool pl_lex_cipher_mode(pl_str text);

#endif
