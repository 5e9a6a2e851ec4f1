"""The Python client of the HTTP and WebSocket API. Answers are plain JSON values."""

import turnstream.compat  # noqa: F401 (keeps the old paths of moved names working)
from turnstream.client.errors import ApiError
from turnstream.client.http import Client
from turnstream.client.socket import Socket

__all__ = ["ApiError", "Client", "Socket"]
