"""What the gateway does for tournaments: their names, documents and exports."""
