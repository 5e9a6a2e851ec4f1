"""What makes a process a service: its FastStream app, settings, partitions and probes."""

import turnstream.compat  # noqa: F401 (keeps the old paths of moved names working)
