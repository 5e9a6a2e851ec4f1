"""Read models: what is derived from the logs, how it is kept up to date, and how it is read."""
