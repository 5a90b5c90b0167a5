"""What the evidence says of an agent's conduct: its changes, its commands and its words. No model judges."""
