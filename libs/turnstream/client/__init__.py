"""The Python client of the HTTP and WebSocket API. Answers are plain JSON values."""

from turnstream.client.errors import ApiError
from turnstream.client.http import Client
from turnstream.client.socket import Socket

__all__ = ["ApiError", "Client", "Socket"]
