"""The logs of tables: appending to them, reading them, following them and archiving them."""

import turnstream.compat  # noqa: F401 (keeps the old paths of moved names working)
