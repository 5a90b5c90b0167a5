"""Two arms on the same tasks, interleaved, and what can be said of the difference."""
