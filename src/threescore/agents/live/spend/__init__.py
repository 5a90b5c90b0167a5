"""What a session costs, said while it can still help: in the status line, on a resume, and at a prompt."""
