"""The benchmark: `python -m tests.bench`. docs/performance.md has its method and results."""
