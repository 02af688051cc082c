#include "diff/match_operators.h"

#include "base/hash.h"
#include "diff/consequences.h"

bool pl_sides_are_swapped(const pl_diff_node *old, const pl_diff_node *new) {
    return old->children.count == 2 && new->children.count == 2 &&
           pl_end_of_chain(old->children.items[0])->partner == pl_end_of_chain(new->children.items[1]);
}

// By the address of each node.
static pl_map slots_in(pl_arena *arena, const pl_diff_tree *tree) {
    pl_map slots = {0};
    for (size_t i = 1; i < tree->nodes.count; i++) {
        const pl_diff_node *node = tree->nodes.items[i], *parent = node->parent;
        pl_tree_slot *own = pl_map_get(&slots, (uintptr_t)parent);
        if (parent->partner && (parent->children.count > 1 || !parent->op)) {
            own = PL_NEW(arena, pl_tree_slot);
            *own = (pl_tree_slot){parent, node};
        }
        *pl_map_slot(arena, &slots, (uintptr_t)node) = own;
    }
    return slots;
}

static bool is_in_same_place(const pl_tree_slot *old, const pl_tree_slot *new) {
    return old->fork->partner == new->fork &&pl_node_is_subquery(old->top) == pl_node_is_subquery(new->top);
}

// 0 for a node that has a partner, or that comes and goes with others.
static uint64_t identity_of(const pl_diff_node *node) {
    if (node->partner || !node->holds_partner || node->children.count != 1 || pl_is_consequence(node))
        return 0;
    return pl_node_is(node, PL_OP_SHUFFLE) ? pl_hash_int(node->own, node->reads) : node->own;
}

static void find_moved_links(pl_arena *arena, const pl_diff_tree *old, const pl_diff_tree *new, pl_moves *moves) {
    pl_map waiting = {0};
    PL_EACH (i, old->nodes)
        if (identity_of(old->nodes.items[i]))
            *pl_map_slot(arena, &waiting, identity_of(old->nodes.items[i])) = old->nodes.items[i];
    PL_EACH (i, new->nodes) {
        pl_diff_node *node = new->nodes.items[i], *same = pl_map_get(&waiting, identity_of(node));
        if (same && !same->partner) {
            same->partner = node;
            node->partner = same;
            PL_PUSH(arena, *moves, (pl_move){same, node});
        }
    }
}

pl_moves pl_find_moves(pl_arena *arena, const pl_diff_tree *old, const pl_diff_tree *new) {
    pl_map old_slots = slots_in(arena, old), new_slots = slots_in(arena, new);
    pl_moves moves = {0};
    for (size_t i = 1; i < new->nodes.count; i++) {
        pl_diff_node *node = new->nodes.items[i];
        if (!node->partner || node->children.count == 1 || node->partner->children.count == 1)
            continue;
        pl_move move = {node->partner, node, pl_map_get(&old_slots, (uintptr_t)node->partner),
                        pl_map_get(&new_slots, (uintptr_t)node)};
        if (!is_in_same_place(move.from, move.to))
            PL_PUSH(arena, moves, move);
    }
    find_moved_links(arena, old, new, &moves);
    return moves;
}
