"""Results from CSV, as spreadsheets really save it. What is ambiguous is refused, never guessed."""
