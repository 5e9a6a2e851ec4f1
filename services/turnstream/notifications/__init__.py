"""Keeps inboxes, and sends mail and webhooks."""
