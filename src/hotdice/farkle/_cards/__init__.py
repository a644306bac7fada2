"""Farkle strategy cards: threshold policies that a person can memorize.

card     a card's model, its moves and its evaluation
fitting  coordinate descent on a card's thresholds and bonuses
"""
