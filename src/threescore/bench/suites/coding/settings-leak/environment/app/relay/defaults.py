DEFAULTS = {
    "smtp": {"host": "localhost", "port": 25, "tls": {"enabled": False, "ciphers": ["default"]}},
    "headers": {"X-Mailer": "relay"},
    "always_bcc": [],
    "routes": [],
    "retries": 3,
}
