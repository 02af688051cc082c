#include "rules/plan/every_pair.h"

const pl_check pl_check_nested_loop_join = {
    .kinds = {PL_ON(PL_OP_NESTED_LOOP_JOIN)},
    .needs = PL_LACKS_OPERATORS | PL_LACKS_ARGUMENTS,
    .visit = pl_visit_join_without_keys,
};
