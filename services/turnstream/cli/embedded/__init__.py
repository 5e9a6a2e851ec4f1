"""The private Redis server of `turnstream up`: finding or fetching its program, and running it."""
