"""The fault test. docs/fault-testing.md describes it; `python -m tests.chaos` runs it."""
