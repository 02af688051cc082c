// Leaves and forks (joins and unions) are paired first: top-down while they agree, then anywhere by the tables that
// they read, and last by their place alone. The chains of operators above each pair follow.
#include "diff/match_operators.h"

#include "base/hash.h"

typedef struct matcher {
    pl_arena *arena;
    pl_pairs proposed, pending, doubtful; // each stands in the same place in both plans
} matcher;

// 0 keeps a node out of a pass.
typedef uint64_t (*key_function)(const pl_diff_node *node);

typedef struct queue {
    PL_VEC(size_t) indexes;
    size_t next;
} queue;

// Pairs nodes with equal keys in their order, and takes them out of the lists by setting them to NULL.
static void pair_by(pl_arena *arena, pl_diff_nodes old, pl_diff_nodes new, key_function key, pl_pairs *pairs) {
    pl_map waiting = {0};
    PL_EACH (i, new) {
        if (!new.items[i] || !key(new.items[i]))
            continue;
        void **slot = pl_map_slot(arena, &waiting, key(new.items[i]));
        queue *same = *slot = *slot ? *slot : PL_NEW(arena, queue);
        PL_PUSH(arena, same->indexes, i);
    }
    PL_EACH (i, old) {
        queue *same = old.items[i] ? pl_map_get(&waiting, key(old.items[i])) : NULL;
        if (same && same->next < same->indexes.count) {
            pl_diff_node **other = &new.items[same->indexes.items[same->next++]];
            PL_PUSH(arena, *pairs, (pl_pair){old.items[i], *other});
            old.items[i] = *other = NULL;
        }
    }
}

static uint64_t by_everything(const pl_diff_node *node) {
    return node->exact;
}

static uint64_t by_outline_and_tables(const pl_diff_node *node) {
    return pl_hash_int(node->portable, node->reads);
}

static uint64_t by_outline(const pl_diff_node *node) {
    return node->portable;
}

static uint64_t by_tables(const pl_diff_node *node) {
    return node->reads;
}

static uint64_t by_place(const pl_diff_node *node) {
    return node != NULL;
}

static pl_diff_nodes copy_of(pl_arena *arena, pl_diff_nodes nodes) {
    pl_diff_nodes copy = {0};
    PL_EACH (i, nodes)
        PL_PUSH(arena, copy, nodes.items[i]);
    return copy;
}

pl_pairs pl_pair_alike(pl_arena *arena, pl_diff_nodes old, pl_diff_nodes new) {
    static const key_function KEYS[] = {by_everything, by_outline_and_tables, by_outline, by_tables, by_place};
    pl_pairs pairs = {0};
    old = copy_of(arena, old);
    new = copy_of(arena, new);
    for (size_t i = 0; old.count == new.count &&i < old.count; i++) {
        if (old.items[i]->exact == new.items[i]->exact) {
            PL_PUSH(arena, pairs, (pl_pair){old.items[i], new.items[i]});
            old.items[i] = new.items[i] = NULL;
        }
    }
    for (size_t i = 0; i < PL_COUNT(KEYS); i++)
        pair_by(arena, old, new, KEYS[i], &pairs);
    PL_EACH (i, old)
        if (old.items[i])
            PL_PUSH(arena, pairs, (pl_pair){old.items[i], NULL});
    PL_EACH (i, new)
        if (new.items[i])
            PL_PUSH(arena, pairs, (pl_pair){NULL, new.items[i]});
    return pairs;
}

static bool is_link(const pl_diff_node *node) {
    return node->op && node->children.count == 1;
}

static uint64_t end_by_tables(const pl_diff_node *node) {
    return node->partner ? 0 : pl_hash_int(node->family, node->reads);
}

static uint64_t end_by_everything(const pl_diff_node *node) {
    return node->partner ? 0 : node->exact;
}

static uint64_t end_by_join_keys(const pl_diff_node *node) {
    return node->partner ? 0 : pl_node_argument(node, PL_LEFT_KEYS).hash;
}

static void propose(matcher *self, pl_diff_node *old, pl_diff_node *new) {
    if (!old || !new)
        return;
    pl_pair ends = {pl_end_of_chain(old), pl_end_of_chain(new)};
    PL_PUSH(self->arena, self->pending, ends);
    PL_PUSH(self->arena, self->proposed, ends);
}

static void propose_lists(matcher *self, pl_diff_nodes old, pl_diff_nodes new) {
    pl_pairs pairs = pl_pair_alike(self->arena, old, new);
    PL_EACH (i, pairs)
        propose(self, pairs.items[i].old, pairs.items[i].new);
}

static int agreement(const pl_diff_node *old, const pl_diff_node *new) {
    return (old->reads == new->reads) + (old->portable == new->portable);
}

static void accept(matcher *self, pl_diff_node *old, pl_diff_node *new) {
    old->partner = new;
    new->partner = old;
    pl_diff_node **a = old->children.items, **b = new->children.items;
    if (old->children.count == 2 && new->children.count == 2) {
        bool is_swapped = agreement(a[0], b[1]) + agreement(a[1], b[0]) > agreement(a[0], b[0]) + agreement(a[1], b[1]);
        propose(self, a[0], b[is_swapped]);
        propose(self, a[1], b[!is_swapped]);
    } else {
        propose_lists(self, old->children, new->children);
    }
}

// Joins that read the same tables may still be different ones, in another order.
static bool agree(const pl_diff_node *old, const pl_diff_node *new) {
    if (old->family != new->family)
        return false;
    if (!pl_op_has(old->op, PL_IS_JOIN) || old->children.count != 2 || new->children.count != 2)
        return agreement(old, new) > 0;
    uint64_t left = old->children.items[0]->reads;
    return old->portable == new->portable || end_by_join_keys(old) == end_by_join_keys(new) ||
           (old->reads == new->reads &&
            (left == new->children.items[0]->reads || left == new->children.items[1]->reads));
}

// Pairs a reused exchange with one that the other plan computes in its place, at the end of whose chain `end` is.
static bool pair_reuse(pl_diff_node *reuse, pl_diff_node *end) {
    pl_diff_node *exchange = NULL;
    if (!reuse->is_reuse || end->is_reuse || reuse->reads != end->reads)
        return false;
    for (pl_diff_node *node = end->parent; is_link(node); node = node->parent)
        exchange = pl_op_has(node->op, PL_IS_EXCHANGE) ? node : exchange;
    if (exchange) {
        exchange->partner = reuse;
        reuse->partner = exchange;
    }
    return exchange != NULL;
}

static void settle_pending(matcher *self) {
    while (self->pending.count) {
        pl_pair next = self->pending.items[--self->pending.count];
        if (next.old->partner || next.new->partner || pair_reuse(next.old, next.new) || pair_reuse(next.new, next.old))
            continue;
        if (agree(next.old, next.new))
            accept(self, next.old, next.new);
        else
            PL_PUSH(self->arena, self->doubtful, next);
    }
}

static pl_diff_nodes lone_ends(pl_arena *arena, const pl_diff_tree *tree) {
    pl_diff_nodes ends = {0};
    PL_EACH (i, tree->nodes)
        if (!is_link(tree->nodes.items[i]) && !tree->nodes.items[i]->partner)
            PL_PUSH(arena, ends, tree->nodes.items[i]);
    return ends;
}

static void pair_ends_anywhere(matcher *self, const pl_diff_tree *old, const pl_diff_tree *new, key_function key) {
    pl_pairs pairs = {0};
    pair_by(self->arena, lone_ends(self->arena, old), lone_ends(self->arena, new), key, &pairs);
    PL_EACH (i, pairs) {
        if (!pairs.items[i].old->partner && !pairs.items[i].new->partner) {
            accept(self, pairs.items[i].old, pairs.items[i].new);
            settle_pending(self);
        }
    }
}

// The chain goes on past a fork that the other plan lacks.
static pl_diff_nodes claim_chain(pl_arena *arena, const pl_diff_node *end) {
    pl_diff_nodes chain = {0};
    for (pl_diff_node *node = end->parent; node && !node->is_claimed && !node->partner; node = node->parent) {
        node->is_claimed = true;
        if (is_link(node))
            PL_PUSH(arena, chain, node);
    }
    return chain;
}

static void match_all_chains(const matcher *self, const pl_diff_tree *old) {
    pl_pairs ends = {0};
    // Where joins changed their order, the operators above the last one stay together, whichever join that is.
    PL_EACH (i, self->proposed) {
        pl_pair place = self->proposed.items[i];
        if (place.old->partner && place.new->partner &&place.old->reads == place.new->reads)
            PL_PUSH(self->arena, ends, place);
    }
    PL_EACH (i, old->nodes)
        if (old->nodes.items[i]->partner)
            PL_PUSH(self->arena, ends, (pl_pair){old->nodes.items[i], old->nodes.items[i]->partner});
    PL_EACH (i, ends)
        pl_match_chains(claim_chain(self->arena, ends.items[i].old), claim_chain(self->arena, ends.items[i].new));
}

static void mark_holders(const pl_diff_tree *tree) {
    for (size_t i = tree->nodes.count; i-- > 1;) {
        pl_diff_node *node = tree->nodes.items[i];
        node->holds_partner |= node->partner != NULL;
        node->parent->holds_partner |= node->holds_partner;
    }
}

static pl_diff_nodes subqueries_of(const pl_diff_node *root) {
    return (pl_diff_nodes){root->children.items + 1, root->children.count - 1};
}

void pl_match_operators(pl_arena *arena, const pl_diff_tree *old, const pl_diff_tree *new) {
    matcher self = {arena};
    pl_diff_node *old_root = old->nodes.items[0], *new_root = new->nodes.items[0];
    old_root->partner = new_root;
    new_root->partner = old_root;
    propose_lists(&self, subqueries_of(old_root), subqueries_of(new_root));
    propose(&self, old_root->children.items[0], new_root->children.items[0]);
    settle_pending(&self);
    pair_ends_anywhere(&self, old, new, end_by_everything);
    pair_ends_anywhere(&self, old, new, end_by_join_keys);
    pair_ends_anywhere(&self, old, new, end_by_tables);
    PL_EACH (i, self.doubtful) {
        pl_pair next = self.doubtful.items[i];
        bool are_leaves = !next.old->children.count && !next.new->children.count;
        if (!next.old->partner && !next.new->partner && (are_leaves || next.old->family == next.new->family)) {
            accept(&self, next.old, next.new);
            settle_pending(&self);
        }
    }
    match_all_chains(&self, old);
    mark_holders(old);
    mark_holders(new);
}
