"""The seeded searches of `./run cards`. Each game has a module with a function `search_cards`."""
