"""Makes a suite from a repository's own history.

`repository` reads commits, and `screening` drops those that cannot be tasks. For the rest, `drafts` writes
a task with the `environment` that the tests need, and `validating` runs it as `bench run` would.
`miner` drives it all.
"""
