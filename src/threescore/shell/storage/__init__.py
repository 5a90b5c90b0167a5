"""The journal and the raw output, and where they are kept."""
