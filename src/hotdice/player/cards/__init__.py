"""Strategy cards for players: their TOML files, their printed instructions, and shipped cards."""
