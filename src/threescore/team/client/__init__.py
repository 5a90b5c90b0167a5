"""What `threescore submit` does."""
