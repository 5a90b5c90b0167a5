"""Shipping prices, in cents."""
