"""Small queries over the tables of a shop, one idea each."""

from . import (
    aggregates,
    aqe,
    broadcasts,
    healthy_filters,
    hidden_filters,
    joins,
    parallelism,
    pruning,
    recomputation,
    redundant_shuffles,
    shapes,
    sorts,
    syntax,
    useful_shuffles,
)

SCENARIOS = [
    *redundant_shuffles.SCENARIOS,
    *useful_shuffles.SCENARIOS,
    *broadcasts.SCENARIOS,
    *hidden_filters.SCENARIOS,
    *healthy_filters.SCENARIOS,
    *aqe.SCENARIOS,
    *pruning.SCENARIOS,
    *joins.SCENARIOS,
    *parallelism.SCENARIOS,
    *recomputation.SCENARIOS,
    *aggregates.SCENARIOS,
    *sorts.SCENARIOS,
    *shapes.SCENARIOS,
    *syntax.SCENARIOS,
]
