"""The parser of game logs. docs/logs.md specifies the grammar.

The stages, in the order in which they run:

source        reads and decodes the text
lines         classifies each line as a `header` directive, a `spreadsheet` row or plain text
score_pad     rewrites a table with a column for each player as one line for each cell
notations     rewrites informal notations, such as names without a colon
title         finds the first line of play
tokenizer     splits a line into tokens
throw_parser  parses the tokens into throw `records`
totals        parses a stated total into total `records`
parser        runs the stages after `lines`, and assigns each record to a player

Parsing checks syntax only. `hotdice.player.review` validates the records against the rules.
"""
