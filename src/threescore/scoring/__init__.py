"""The formulas. Pure: no model, clock, network or disk."""
