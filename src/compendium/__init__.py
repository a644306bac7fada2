"""The utilities that notebooks import: published claims, figures, and the recording of results."""
