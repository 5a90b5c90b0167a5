"""Reads and crawls a built site."""

from html.parser import HTMLParser
from urllib.parse import urlsplit


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.path, self.html, self.elements, self.pieces = path, path.read_text(), [], []
        self.feed(self.html)
        self.text = " ".join(" ".join(self.pieces).split())

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.pieces.append(data)

    def values(self, *names):
        return [attrs[name] for _, attrs in self.elements for name in names if name in attrs]

    def target(self, link):
        return (self.path.parent / (urlsplit(link).path or self.path.name)).resolve()


def crawl(out):
    """Every page reachable from the front one. Fails on a link that is broken or tied to a base path."""
    pages, waiting, fragments = {}, [out / "index.html"], []
    while waiting:
        path = waiting.pop()
        assert path.is_file()
        assert path.is_relative_to(out)
        if path.suffix == ".html" and path not in pages:
            page = pages[path] = Page(path)
            for link in page.values("href", "src"):
                if urlsplit(link).scheme not in ("https", "data"):
                    waiting.append(page.target(link))
                    fragments.append((page.target(link), urlsplit(link).fragment))
    ids = {path: set(page.values("id")) for path, page in pages.items()}
    assert all(fragment in ids[path] for path, fragment in fragments if fragment)
    assert set(pages) == set(out.rglob("*.html"))
    return pages
