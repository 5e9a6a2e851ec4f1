"""Keeps the lists of tables: the lobby, a player's tables and their history."""
