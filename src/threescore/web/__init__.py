"""Templates, charts and routes for every page."""
