"""Keeps inboxes, and sends mail, webhooks and pushes."""

import turnstream.compat  # noqa: F401 (keeps the old paths of moved names working)
