# `verbose` shows the info findings of a run that passes. `--` lets a file's name start with a hyphen.
- id: planlint
  name: planlint
  description: Lint saved Spark plans, with a planlint built from this repository.
  language: python
  entry: planlint check --strict
  args: ["--"]
  files: \.plan(\.txt)?$
  require_serial: true
  verbose: true

- id: planlint-system
  name: planlint
  description: Lint saved Spark plans, with the planlint on PATH.
  language: system
  entry: planlint check --strict
  args: ["--"]
  files: \.plan(\.txt)?$
  require_serial: true
  verbose: true

# The tests need the project's own environment, with PySpark and planlint's wheel in it.
- id: planlint-pytest
  name: planlint (the tests' queries)
  description: Lint the Spark queries that the tests run, whenever a Python file changes.
  language: system
  entry: python -m pytest --planlint --quiet
  types: [python]
  pass_filenames: false
  require_serial: true
