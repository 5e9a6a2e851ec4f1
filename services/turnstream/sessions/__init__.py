"""Tables and seats until a game starts; then its clocks, and at its end the seal."""
