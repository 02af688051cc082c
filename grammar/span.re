// Scans a span that has no terminator: the end reads as a NUL. The including function supplies
// `cursor`, `limit` and, where its rules need them, `marker` and `context`.
/*!re2c
    re2c:api = custom;
    re2c:api:style = free-form;
    re2c:yyfill:enable = 0;
    re2c:define:YYCTYPE = "unsigned char";
    re2c:define:YYPEEK = "(__builtin_expect(cursor < limit, 1) ? (unsigned char)*cursor : 0)";
    re2c:define:YYSKIP = "if (__builtin_expect(cursor < limit, 1)) cursor++;";
    re2c:define:YYBACKUP = "marker = cursor;";
    re2c:define:YYRESTORE = "cursor = marker;";
    re2c:define:YYBACKUPCTX = "context = cursor;";
    re2c:define:YYRESTORECTX = "cursor = context;";
    re2c:define:YYSTAGP = "@@{tag} = cursor;";
    re2c:define:YYSTAGN = "@@{tag} = NULL;";
    re2c:define:YYRESTORETAG = "cursor = @@{tag};";
    re2c:define:YYSHIFT = "cursor += @@{shift};";
    re2c:define:YYSHIFTSTAG = "@@{tag} += @@{shift};";
*/
