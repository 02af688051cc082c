// Finds passwords, keys and tokens. Text is masked where it comes in, so that no output can hold one.
#ifndef PL_SECRETS_SECRETS_H
#define PL_SECRETS_SECRETS_H

#include "base/str.h"
#include "base/vec.h"

#define PL_MASK "***"

typedef PL_VEC(pl_str) pl_secrets;

// The spans of `text` to replace by PL_MASK: in order, apart and not empty. What is masked already is left alone.
pl_secrets pl_find_secrets(pl_arena *arena, pl_str text);

// `text` itself if it holds no secret, or else a masked, NUL-terminated copy.
pl_str pl_hide_secrets(pl_arena *arena, pl_str text);

// Whether a mask, ours or Spark's, stands for a secret in `text`. A literal '***' of the user's is none.
bool pl_holds_mask(pl_arena *arena, pl_str text);

#endif
