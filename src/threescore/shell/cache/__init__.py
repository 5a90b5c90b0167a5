"""Remembers each check's last run: to replay it when nothing has changed, or to say what has."""
