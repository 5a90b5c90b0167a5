"""Why a bill is what it is: model calls in, and their tokens by cause out. docs/cost.md has the method.

Everything is worked out in tokens of each kind, so that one result holds at any prices.
"""
