// The last pass, as only unwrapped text shows a secret whole.
#include "input/passes.h"
#include "secrets/secrets.h"

bool pl_mask_secrets(pl_source *source) {
    pl_edit edit = pl_edit_start(source);
    pl_secrets secrets = pl_find_secrets(source->arena, source->text);
    PL_EACH (i, secrets) {
        // The mask's last byte maps to the secret's last, so that a range which ends with one ends with the other.
        pl_str secret = secrets.items[i], mask = pl_str_of(PL_MASK);
        for (; mask.len > 2; mask.len--)
            pl_edit_replace(&edit, pl_str_take(secret, 0), pl_str_take(mask, 1));
        pl_edit_replace(&edit, pl_str_take(secret, secret.len - 1), pl_str_take(mask, 1));
        pl_edit_replace(&edit, pl_str_drop(secret, secret.len - 1), pl_str_take(mask, 1));
        source->unmasked = source->text;
    }
    return pl_edit_finish(&edit);
}
