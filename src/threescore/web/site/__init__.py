"""The static site of a catalogue of Verdict Scores."""
