"""The HTTP API. `threescore.web.team` adds the pages."""
