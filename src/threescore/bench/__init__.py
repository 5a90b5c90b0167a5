"""Runs agents on suites and turns the attempts into evidence."""
