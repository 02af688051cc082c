#include "diff/compare_arguments.h"

#include "base/brackets.h"
#include "base/hash.h"
#include "base/text.h"
#include "plan/subquery.h"

enum {
    MAX_CANDIDATES = 16 // of items that read alike, for the one that has the same columns
};

typedef struct listing {
    const pl_diff_node *node;
    pl_items items;
    pl_str shown;  // the text up to where Spark cut it
    size_t hidden; // the N of "... N more fields"
    bool is_cut;
} listing;

static void add_item(listing *list, pl_str text, const pl_expr *expr, const pl_expr *right) {
    pl_str rest = pl_str_trim(text);
    int64_t count;
    if (pl_str_eat(&rest, "... ") && pl_str_to_int(pl_str_split(&rest, ' '), &count) && count > 0) {
        list->hidden += (size_t)count;
        list->shown = pl_str_between(list->shown.ptr, text.ptr);
        return;
    }
    pl_hasher hasher = {list->node->form};
    uint64_t hash = expr ? pl_hash_expr(&hasher, expr) : pl_hash_text(&hasher, text);
    PL_PUSH(list->node->side->arena, list->items,
            (pl_item){text, expr, right, right ? pl_hash_int(hash, pl_hash_expr(&hasher, right)) : hash});
}

// Of "[a, b]" or "struct<a:int,b:int>". The last of a list that is cut is not whole.
static void add_paths_or_fields(listing *list, bool are_fields) {
    pl_str rest = list->shown;
    if (pl_str_eat(&rest, are_fields ? "struct<" : "["))
        rest.len -= pl_str_ends(rest, are_fields ? ">" : "]") && !list->is_cut;
    while (rest.len) {
        pl_str item = are_fields ? pl_next_type(&rest) : pl_next_argument(&rest);
        if (rest.len || !list->is_cut)
            add_item(list, item, NULL, NULL);
    }
}

static listing listing_of(const pl_diff_node *node, pl_argument *argument, bool is_swapped) {
    if (!argument)
        return (listing){node};
    pl_str text = argument->text;
    listing list = {node, .shown = pl_str_take(text, text.len - (argument->is_cut ? strlen("...") : 0)),
                    .is_cut = argument->is_cut};
    if (pl_role_is_single(argument->role)) {
        if (!list.is_cut)
            add_item(&list, text, NULL, NULL);
    } else if (argument->role > PL_PARTITION_BY) {
        add_paths_or_fields(&list, argument->role == PL_ARG_READ_SCHEMA);
    } else if (argument->role == PL_CONDITION) {
        pl_exprs terms = {0};
        pl_canonical_terms(node->side->arena, pl_argument_value(node->op, argument), "AND", &terms);
        PL_EACH (i, terms)
            add_item(&list, terms.items[i]->text, terms.items[i], NULL);
    } else {
        const pl_expr *all = pl_argument_value(node->op, argument), *item = all->first;
        const pl_expr *right =
            argument->role == PL_LEFT_KEYS ? pl_expr_child(pl_op_expr(node->op, PL_RIGHT_KEYS), 0) : NULL;
        for (size_t i = 0; i < all->count; i++, item = item->next, right = right ? right->next : NULL) {
            const pl_expr *first = is_swapped && right ? right : item;
            add_item(&list, first->text, first, first == item ? right : item);
        }
    }
    return list;
}

pl_items pl_items_of(const pl_diff_node *node, pl_argument *argument) {
    return listing_of(node, argument, false).items;
}

size_t pl_count_tests(pl_items items) {
    size_t count = 0;
    PL_EACH (i, items)
        count += !pl_item_is_null_check(&items.items[i]);
    return count;
}

static bool subqueries_conflict(const pl_id_links *links, const pl_volatile *old_id, const pl_volatile *new_id) {
    const pl_diff_node *old = pl_map_get(&links->old->subqueries, pl_subquery_key(old_id));
    const pl_diff_node *new = pl_map_get(&links->new->subqueries, pl_subquery_key(new_id));
    return old && new && old->partner &&pl_node_is_subquery(old->partner) && old->partner != new &&
           old->portable != new->portable;
}

void pl_link_columns(pl_id_links *links, int64_t old_id, int64_t new_id) {
    int64_t *stored = PL_NEW(links->arena, int64_t);
    *stored = new_id;
    *pl_map_slot(links->arena, &links->pairs, pl_hash_int((uint64_t)old_id, (uint64_t)new_id)) = stored;
    *pl_map_slot(links->arena, &links->old_ids, (uint64_t)old_id) = stored;
    *pl_map_slot(links->arena, &links->new_ids, (uint64_t)new_id) = stored;
}

// An id may stand for several of the other plan, where a DataFrame is used twice. A source makes its columns anew.
static bool try_link(pl_id_links *links, const pl_diff_node *old, const pl_volatile *was, const pl_volatile *is) {
    uint64_t old_id = pl_id_of(was), new_id = pl_id_of(is);
    if (pl_map_get(&links->pairs, pl_hash_int(old_id, new_id)))
        return true;
    bool defines = !old->op->inputs.count || was->kind == PL_ALIAS_ID;
    if (!defines && pl_map_get(&links->old_ids, old_id) && pl_map_get(&links->new_ids, new_id))
        return false;
    pl_link_columns(links, (int64_t)old_id, (int64_t)new_id);
    return true;
}

static bool seeds_differ(const pl_volatile *a, const pl_volatile *b) {
    return (a->kind == PL_CHOSEN_SEED || b->kind == PL_CHOSEN_SEED) && !pl_is_stand_in(a) && !pl_is_stand_in(b) &&
           !pl_str_equal(a->text, b->text);
}

bool pl_link_ids(pl_id_links *links, const pl_diff_node *old, pl_str old_text, const pl_diff_node *new,
                 pl_str new_text) {
    pl_volatiles a = pl_volatiles_in(&old->form->volatiles, old_text);
    pl_volatiles b = pl_volatiles_in(&new->form->volatiles, new_text);
    for (size_t i = 0; a.count == b.count && i < a.count; i++) {
        pl_volatile *was = &a.items[i], *is = &b.items[i];
        bool are_columns = was->kind <= PL_ALIAS_ID && is->kind <= PL_ALIAS_ID &&
                           !((old->side->plan->lacks | new->side->plan->lacks) & PL_LACKS_COLUMN_IDS);
        if (are_columns ? !try_link(links, old, was, is)
                        : seeds_differ(was, is) || (was->kind == PL_SUBQUERY_ID && subqueries_conflict(links, was, is)))
            return false;
    }
    return true;
}

typedef struct linked_hasher {
    pl_hasher hasher;
    const pl_map *ids; // to those of the new plan
} linked_hasher;

static uint64_t add_linked_piece(pl_hasher *hasher, uint64_t hash, pl_piece piece) {
    const pl_volatile *end = piece.end;
    const int64_t *id =
        end && end->kind == PL_COLUMN_ID ? pl_map_get(((linked_hasher *)hasher)->ids, pl_id_of(end)) : NULL;
    if (end && end->kind == PL_CHOSEN_SEED)
        hash = pl_hash_str(hash, end->text);
    return pl_hash_piece(id ? pl_hash_int(hash, (uint64_t)*id) : hash, piece);
}

// For items with one hash. If their terms are in another order, so are their ids.
static bool link_items(pl_id_links *links, const pl_diff_node *old, const pl_item *a, const pl_diff_node *new,
                       const pl_item *b) {
    linked_hasher was = {{old->form}, &links->old_ids}, is = {{new->form}, &links->new_ids};
    if (pl_hash_text(&was.hasher, a->text) == pl_hash_text(&is.hasher, b->text))
        return pl_link_ids(links, old, a->text, new, b->text) &&
               (!a->right || !b->right || pl_link_ids(links, old, a->right->text, new, b->right->text));
    was.hasher.add_piece = is.hasher.add_piece = add_linked_piece;
    return !a->expr || !b->expr || pl_hash_expr(&was.hasher, a->expr) == pl_hash_expr(&is.hasher, b->expr);
}

static bool order_counts(const pl_diff_node *node, pl_role role) {
    switch (role) {
    case PL_OUTPUT: // these give names to values by position
        return node->is_positional || node->is_reuse || pl_node_is(node, PL_OP_EXPAND);
    case PL_KEYS: // where an aggregate's results are not printed, they follow its keys
        return node->is_positional && (node->unprinted & PL_UNPRINTED_RESULTS);
    case PL_FUNCTIONS:
        return pl_op_shows(node->op, PL_UDF_RESULTS);
    case PL_ARG_READ_SCHEMA:
        return pl_op_scan(node->op)->format == PL_FORMAT_CSV;
    default:
        return role == PL_ORDER || role == PL_GENERATED || role == PL_PARTITION_BY || role == PL_ARG_LOCATION;
    }
}

static bool reads_alike(const pl_diff_node *old, const pl_item *a, const pl_diff_node *new, const pl_item *b) {
    return pl_str_equal(pl_canonical_text(old->form, a->text), pl_canonical_text(new->form, b->text));
}

static void match_items(pl_id_links *links, listing *old, listing *new, pl_difference *difference) {
    pl_arena *arena = old->node->side->arena;
    pl_map alike = {0}; // by hash: a head before the items that are not matched yet
    for (size_t i = new->items.count; i-- > 0;) {
        void **slot = pl_map_slot(arena, &alike, new->items.items[i].hash);
        pl_item *head = *slot = *slot ? *slot : PL_NEW(arena, pl_item);
        new->items.items[i].next_alike = head->next_alike;
        head->next_alike = &new->items.items[i];
    }
    const pl_item *previous = NULL;
    PL_EACH (i, old->items) {
        pl_item *item = &old->items.items[i], *before = pl_map_get(&alike, item->hash);
        if (!before || !before->next_alike)
            continue;
        bool is_linked = link_items(links, old->node, item, new->node, before->next_alike);
        for (int tried = 1; !is_linked && before->next_alike->next_alike && tried < MAX_CANDIDATES; tried++) {
            before = before->next_alike;
            is_linked = link_items(links, old->node, item, new->node, before->next_alike);
        }
        pl_item *match = before->next_alike;
        if (!is_linked && !reads_alike(old->node, item, new->node, match))
            continue;
        before->next_alike = match->next_alike;
        difference->other_column = is_linked ? difference->other_column : match->text;
        difference->is_reordered |= previous && match < previous;
        item->is_matched = match->is_matched = true;
        previous = match;
    }
}

// If the other list is incomplete, an item may be in its unseen end. It is not if a later item is matched, or if
// another stands in its place.
static pl_items only_in(const listing *list, const listing *other) {
    size_t certain = list->items.count;
    while ((other->is_cut || other->hidden) && certain && !list->items.items[certain - 1].is_matched)
        certain--;
    pl_items items = {0};
    PL_EACH (i, list->items)
        if (!list->items.items[i].is_matched &&
            (i < certain || (i < other->items.count && !other->items.items[i].is_matched)))
            PL_PUSH(list->node->side->arena, items, list->items.items[i]);
    return items;
}

// The item at which a list is cut is new to a whole list that has nothing else.
static void add_cut_item(const listing *list, pl_items *only_here, const listing *other, pl_items only_there,
                         pl_role role) {
    if (!list->is_cut || other->is_cut || other->hidden || only_there.count || pl_role_is_single(role))
        return;
    pl_str rest = pl_str_between(list->items.count ? pl_str_end(PL_LAST(list->items).text) : list->shown.ptr,
                                 pl_str_end(list->shown) + strlen("..."));
    if (!pl_str_eat(&rest, ", "))
        pl_str_eat(&rest, "[");
    PL_PUSH(list->node->side->arena, *only_here, (pl_item){rest});
}

// A cut can fall anywhere, also where the canonical form would have dropped or changed the text.
static pl_str canonical_start(const listing *list, pl_role role) {
    pl_str text = list->shown;
    if (list->is_cut && role < PL_EXPR_ROLE_COUNT) {
        text.len -= pl_str_ends(text, "#");
        text.len -= pl_last_word(text).len;
        text = pl_str_before(pl_str_before(text, "ReusedSubquery"), "Subquery");
    }
    return pl_canonical_text(list->node->form, text);
}

static bool starts_agree(const listing *old, const listing *new, pl_role role) {
    pl_str a = canonical_start(old, role), b = canonical_start(new, role);
    return pl_str_equal(new->is_cut || new->hidden ? pl_str_take(a, b.len) : a,
                        old->is_cut || old->hidden ? pl_str_take(b, a.len) : b);
}

static pl_items as_one_item(const pl_diff_node *node, const pl_argument *argument) {
    pl_items items = {0};
    if (argument)
        PL_PUSH(node->side->arena, items, (pl_item){argument->text});
    return items;
}

pl_difference pl_compare_argument(pl_id_links *links, const pl_diff_node *old_node, pl_argument *was,
                                  const pl_diff_node *new_node, pl_argument *is, bool is_swapped) {
    pl_role role = was ? was->role : is->role;
    listing old = listing_of(old_node, was, is_swapped), new = listing_of(new_node, is, false);
    pl_difference difference = {0};
    if ((old.is_cut || new.is_cut) && starts_agree(&old, &new, role))
        return difference;
    match_items(links, &old, &new, &difference);
    difference.removed = only_in(&old, &new);
    difference.added = only_in(&new, &old);
    add_cut_item(&old, &difference.removed, &new, difference.added, role);
    add_cut_item(&new, &difference.added, &old, difference.removed, role);
    if ((old.is_cut || new.is_cut) && !difference.removed.count && !difference.added.count && !difference.is_reordered)
        return (pl_difference){as_one_item(old_node, was), as_one_item(new_node, is)};
    difference.is_reordered &= order_counts(old_node, role) || order_counts(new_node, role);
    if ((old.hidden || new.hidden) && !old.is_cut && !new.is_cut) {
        difference.old_total = old.items.count + old.hidden;
        difference.new_total = new.items.count + new.hidden;
    }
    return difference;
}
