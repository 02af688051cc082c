"""The random choices behind one query."""

from itertools import count
from random import Random


class Choices(Random):
    def __init__(self, seed, spark_major):
        super().__init__(seed)
        self.spark_major = spark_major
        self.settings = {}
        self.tested = set()  # the table columns that have a condition, so that each finding has one to name
        self.joins = 0
        self._share_of_sql = self.choice([0, 0, 0.5, 1, 1])
        self._numbers = count(1)

    def chance(self, probability):
        return self.random() < probability

    def weighted(self, weights):
        return self.choices(list(weights), list(weights.values()))[0]

    def some(self, items, most):
        return self.sample(items, self.randint(1, min(most, len(items))))

    def writes_sql(self):
        return self.chance(self._share_of_sql)

    def new_name(self, stem):
        return f"{stem}{next(self._numbers)}"
