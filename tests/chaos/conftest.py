from tests.scaling.conftest import fleet, store

__all__ = ["fleet", "store"]
