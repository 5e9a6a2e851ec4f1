"""Plays the seats that are given to bots, from each seat's view alone."""
