// Finds each line's parent.
#ifndef PL_PARSE_PLACEMENT_H
#define PL_PARSE_PLACEMENT_H

#include "parse/tree_line.h"

typedef enum pl_strategy {
    PL_BY_RAILS,      // as Spark prints them
    PL_BY_COLUMNS,    // the indentation is uneven, or lines are missing
    PL_BY_CONNECTORS, // the indentation is lost; ":-", "+-" and each operator's number of inputs still fix the tree
    PL_BY_MARGINS,    // there are no connectors, as in Spark 1.5, and an input is indented further than its parent
} pl_strategy;

typedef struct pl_placed {
    pl_tree_line line;
    size_t parent, depth; // the root is its own parent
    pl_line_role role;
    size_t child_column; // where the connectors of its inputs start
    int inputs;
    bool inputs_closed, inner_open, has_final, has_initial;
    bool is_logical; // the root of a logical plan, or part of one
} pl_placed;

typedef struct pl_placement {
    pl_arena *arena;
    pl_strategy strategy;
    bool all_logical;
    PL_VEC(pl_placed) nodes; // in printed order, so the open ones are the last and its ancestors
} pl_placement;

// False, with nothing changed, if the line has no certain place.
bool pl_place_line(pl_placement *placement, const pl_tree_line *line);
// Whether it continues the rails exactly.
bool pl_continues_rails(const pl_placement *placement, const pl_tree_line *line);
// Whether its connector is under one of the rails of a line above it.
bool pl_hangs_from_rail(const pl_tree_line *line, const pl_tree_line *above);

// Whether the node is still owed an input.
bool pl_placed_lacks_inputs(const pl_placed *node);
bool pl_placement_is_complete(const pl_placement *placement);

#endif
