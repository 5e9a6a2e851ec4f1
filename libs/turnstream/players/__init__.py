"""Players' personal data. It is kept outside the logs, so that a player can be erased."""
