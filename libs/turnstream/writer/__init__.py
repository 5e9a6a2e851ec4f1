"""The write path, shared by sessions and by every ruleset's service."""
