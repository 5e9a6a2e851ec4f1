"""The games that ship with Turnstream. Each is written against `turnstream.engine` alone."""
