"""The host, which makes a service of a ruleset."""
