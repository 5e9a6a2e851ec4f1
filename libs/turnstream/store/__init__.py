"""Redis as the services use it: connections, keys, atomic commits, leases and messages."""
