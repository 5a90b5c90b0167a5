"""The commands. Each module parses arguments and prints; the work is done below."""
