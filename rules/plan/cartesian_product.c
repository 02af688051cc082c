#include "rules/plan/every_pair.h"

const pl_check pl_check_cartesian_product = {
    .kinds = {PL_ON(PL_OP_CARTESIAN_PRODUCT)},
    .needs = PL_LACKS_OPERATORS | PL_LACKS_ARGUMENTS,
    .visit = pl_visit_join_without_keys,
};
