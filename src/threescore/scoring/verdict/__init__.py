"""The Verdict Score: how good is this agent? `rules` has the constants, and `formula` the sums."""
