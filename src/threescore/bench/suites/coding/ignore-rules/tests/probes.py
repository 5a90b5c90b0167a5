from backup.selection import select


class Tree:
    def __init__(self, files):
        self.files = files
        self.touched = []

    def list(self, folder):
        self.touched.append(folder)
        prefix = folder and f"{folder}/"
        below = (path.removeprefix(prefix) for path in self.files if path.startswith(prefix))
        return sorted({(rest.split("/")[0], "/" in rest) for rest in below}, reverse=True)

    def read(self, path):
        self.touched.append(path)
        if path not in self.files:
            raise FileNotFoundError(path)
        return self.files[path]


def selection(files):
    tree = Tree(files)
    return {"selected": select(tree), "touched": tree.touched}
