"""Finds the instructions that a person keeps repeating, however they word them. English only."""
