// The best common subsequence of two chains, found a window at a time so that the work grows linearly.
#include "diff/match_operators.h"

enum {
    WINDOW = 32,
    COMPARED_ARGUMENTS = 8
};

typedef unsigned short score_table[WINDOW + 1][WINDOW + 1];

static bool is_partial(const pl_diff_node *node) {
    return pl_arguments_of(node->op)->phase == PL_PHASE_PARTIAL;
}

// 0 when they cannot be one operator.
static int likeness(const pl_diff_node *old, const pl_diff_node *new) {
    if (old->family != new->family)
        return 0;
    int score = pl_node_is(old, PL_OP_PROJECT) ? 1 : 3;
    if (old->own_portable == new->own_portable)
        return score + 8;
    int shared = 0;
    for (size_t i = 0; i < old->arguments.count && i < COMPARED_ARGUMENTS; i++) {
        const pl_hashed_argument *was = &old->arguments.items[i];
        pl_role role = was->argument->role;
        if (pl_node_argument(new, role).hash == was->hash)
            shared += role == PL_KEYS || role == PL_PARTITIONING ? 3 : 1;
    }
    return score + (shared < 5 ? shared : 5) + (is_partial(old) == is_partial(new));
}

static void fill(score_table best, pl_diff_node **old, size_t rows, pl_diff_node **new, size_t columns) {
    for (size_t i = rows + 1; i-- > 0;) {
        for (size_t j = columns + 1; j-- > 0;) {
            int score = 0;
            if (i < rows && j < columns) {
                int skipping = best[i + 1][j] > best[i][j + 1] ? best[i + 1][j] : best[i][j + 1];
                score = best[i + 1][j + 1] + likeness(old[i], new[j]);
                score = score > skipping ? score : skipping;
            }
            best[i][j] = (unsigned short)score;
        }
    }
}

static void pair(pl_diff_node *old, pl_diff_node *new) {
    old->partner = new;
    new->partner = old;
}

void pl_match_chains(pl_diff_nodes old, pl_diff_nodes new) {
    for (size_t from_old = 0, from_new = 0; from_old < old.count && from_new < new.count;) {
        pl_diff_node **a = old.items + from_old, **b = new.items + from_new;
        if ((*a)->own_portable == (*b)->own_portable) {
            pair(old.items[from_old++], new.items[from_new++]);
            continue;
        }
        size_t rows = old.count - from_old, columns = new.count - from_new;
        // What lies past the window could change the choices near its end.
        size_t trusted = rows <= WINDOW && columns <= WINDOW ? WINDOW : WINDOW / 2;
        rows = rows < WINDOW ? rows : WINDOW;
        columns = columns < WINDOW ? columns : WINDOW;
        score_table best;
        fill(best, a, rows, b, columns);
        size_t i = 0, j = 0;
        while (i < rows && j < columns && i < trusted && j < trusted) {
            int score = likeness(a[i], b[j]);
            if (score && best[i][j] == best[i + 1][j + 1] + score)
                pair(a[i++], b[j++]);
            else if (best[i + 1][j] == best[i][j + 1] ? old.count - from_old - i > new.count - from_new - j
                                                      : best[i + 1][j] > best[i][j + 1])
                i++;
            else
                j++;
        }
        from_old += i;
        from_new += j;
    }
}
