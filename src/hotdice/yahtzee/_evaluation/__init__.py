"""Yahtzee policies: their construction, exact evaluation, and simulation with seeded dice."""
