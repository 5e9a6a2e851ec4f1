"""What makes a service: its FastStream app, settings, logging, metrics and partitions."""
