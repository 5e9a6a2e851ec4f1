"""Keeps inboxes, and sends mail and webhooks."""

import turnstream.compat  # noqa: F401 (keeps the old paths of moved names working)
