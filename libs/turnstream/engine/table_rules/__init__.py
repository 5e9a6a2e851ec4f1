"""The rules of a table, which are the same around every game. docs/table-rules.md numbers them.

They are pure. `decider.decide` turns a command into entries or a refusal, and `Table` folds the
entries. Sessions, the games' services and the audit all use this one decider.
"""
