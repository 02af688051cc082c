core_sources += files('cipher_keys.c', 'columns.c', 'named.c', 'secrets.c', 'sieve.c', 'urls.c', 'values.c')
core_sources += re2c.process(grammar / 'secret_lexemes.re')
