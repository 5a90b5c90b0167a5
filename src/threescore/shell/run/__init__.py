"""The child process: its signals, its streams, and when to show what."""
