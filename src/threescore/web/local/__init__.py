"""Pulse in the browser: the pages of `threescore web`, and the one of `pulse --html`."""
