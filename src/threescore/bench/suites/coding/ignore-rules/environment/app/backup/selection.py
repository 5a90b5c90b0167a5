from . import rules

IGNORE_FILE = ".backupignore"


def select(tree):
    has_rules = (IGNORE_FILE, False) in tree.list("")
    active = rules.parse(tree.read(IGNORE_FILE)) if has_rules else []
    return sorted(_walk(tree, "", active))


def _walk(tree, folder, active):
    for name, is_folder in tree.list(folder):
        path = f"{folder}/{name}" if folder else name
        if is_folder:
            yield from _walk(tree, path, active)
        elif not rules.is_ignored(active, name):
            yield path
