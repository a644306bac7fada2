"""Yahtzee strategy cards: the model, its reference interpreter, and its compiler to arrays."""
