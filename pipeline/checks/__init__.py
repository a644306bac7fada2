"""The checks of `./run check`, `./run test` and `./run verify`, and their difference reports."""
