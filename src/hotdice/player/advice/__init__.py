"""Queries about a position, and their results: ranked moves, cases and the banking chart.

A query validates the user's keywords and selects a goal. A keyword that was omitted and can change
the answer is *unknown*: advice covers each of its values, and the other results ask for it.
"""
