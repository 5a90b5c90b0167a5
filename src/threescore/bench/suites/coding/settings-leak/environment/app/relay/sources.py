import functools
import json


@functools.cache
def read_file(path):
    with open(path, encoding="utf-8") as file:
        return json.load(file)
