"""Keeps tournaments' logs, makes the tables of each round, and records their results."""
