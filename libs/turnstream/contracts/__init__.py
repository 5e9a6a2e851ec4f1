"""Commands, events, errors and API documents: msgspec structs and nothing else."""

import turnstream.compat  # noqa: F401 (keeps the old paths of moved names working)
