"""From a finished command to what the agent sees and what we record."""
