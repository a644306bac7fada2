"""Farkle's numba kernels. Importing numba is slow, so other packages import these modules lazily.

turn           backward induction and the forward pass, vectorized over turns
card_turn      the forward pass under a strategy card
extrapolation  one Gauss-Seidel sweep of the two-player game under a fixed policy

`_solvers` has their drivers, and its docstring defines the terms.
"""
