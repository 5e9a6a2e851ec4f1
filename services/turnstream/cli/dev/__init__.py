"""`turnstream dev`: one game, reloaded and replayed whenever its author saves."""
