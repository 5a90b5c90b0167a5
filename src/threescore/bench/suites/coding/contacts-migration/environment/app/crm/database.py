import sqlite3

from .migrations import upgrade


def connect(path):
    connection = sqlite3.connect(path)
    connection.execute("PRAGMA foreign_keys = ON")
    upgrade(connection)
    return connection
