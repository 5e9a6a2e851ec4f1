"""Keeps ratings, leaderboards and each player's totals."""
