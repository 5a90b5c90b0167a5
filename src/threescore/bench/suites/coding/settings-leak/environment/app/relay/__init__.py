"""Mail for many tenants."""
