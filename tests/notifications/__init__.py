"""Inboxes, mail and webhooks."""
