"""Alembic runs this file. `Database.migrate` supplies the connection, with the write lock held."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
