"""HTTP, WebSocket and the web client. It keeps nothing that another gateway would need."""
