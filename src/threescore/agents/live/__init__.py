"""What the agents' hooks share. `setup/` puts them in place; the rest runs inside the agent, and is quick."""
