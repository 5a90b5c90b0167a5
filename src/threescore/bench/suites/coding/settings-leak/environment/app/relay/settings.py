from .defaults import DEFAULTS
from .sources import read_file


def merge(base, layer):
    for key, value in layer.items():
        if isinstance(value, dict) and isinstance(base.get(key), dict):
            merge(base[key], value)
        else:
            base[key] = value
    return base


def load(path=None, overrides=None):
    settings = dict(DEFAULTS)
    if path:
        merge(settings, read_file(str(path)))
    return merge(settings, overrides or {})
