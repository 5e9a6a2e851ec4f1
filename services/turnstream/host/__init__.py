"""The service that runs a game: it decides the moves of its tables, and makes their views."""
