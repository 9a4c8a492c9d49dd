"""One package a game: its rules, its bot and its HUD."""
