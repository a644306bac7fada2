"""The tool for players: the classes `Farkle` and `Yahtzee`, and the packages behind their methods.

advice      validated queries, ranked moves and the banking chart
cards       strategy cards: loading, formatting and printing
cli         the `hotdice` command
evaluation  evaluation and simulation of a user's strategy
logs        parsing and writing game logs
results     the base class of all results, values and odds
review      replay of a log, with the loss of each move
web         the page for a phone
"""
