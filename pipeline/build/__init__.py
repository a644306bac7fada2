"""The task graph of `./run`, its runner, and the generators of the README, reference and wheel."""
