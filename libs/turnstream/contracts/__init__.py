"""Commands, events, errors and API documents: msgspec structs and nothing else."""
