"""What all log readers share. An agent's `logs` module is a `LogReader`."""
