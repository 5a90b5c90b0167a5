"""Grades a workspace without trusting it.

This process holds the expected values and writes the reports. It never imports the agent's code: that
runs in confined children, and all that they can do is give answers.
"""
