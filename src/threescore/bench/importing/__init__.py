"""Brings other harnesses' attempts into a catalogue. Their own means and totals are never used."""
