"""Pool treatment doses."""
