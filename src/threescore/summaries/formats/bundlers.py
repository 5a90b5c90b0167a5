"""The lists of files that Vite and webpack wrote: the largest few stand for the rest."""

from threescore.summaries.page import Page

_ASSET = (
    r"\S+\.\w+ +([\d,]+\.\d+) (kB)(?: │ \w+: +[\d,.]+ kB)*"
    r"| *asset \S+ ([\d.]+) (bytes|KiB|MiB) \[(?:emitted|compared for emit)\](?!.*\[big\]).*"
)
_BYTES = {"bytes": 1, "kB": 1_000, "KiB": 1 << 10, "MiB": 1 << 20}
_LARGEST = 5


def read(page: Page) -> None:
    sizes = {index: _size(row[1] or row[3], row[2] or row[4]) for index, row in page.find(_ASSET)}
    smaller = sorted(sizes, key=sizes.__getitem__)[:-_LARGEST]
    smaller = [index for index in smaller if ".html " not in page.lines[index]]
    # Any other program's list of sizes is its result.
    if len(smaller) > 2 and any(map(page.mentions, ("modules transformed", "built in ", " [emitted]"))):
        page.drop(*smaller)
        page.note(max(sizes), f"… {len(smaller):,} smaller files")
    for index, _ in page.find(r"resolve '.+' in '.+'"):  # Every name and folder that webpack tried.
        page.drop(*range(index + 1, page.end_of_indented(index)))
    if sizes:
        page.drop_matching(r"(?:transforming|rendering chunks|computing gzip size)\.\.\.")


def _size(number: str, unit: str) -> float:
    whole, _, fraction = number.replace(",", "").partition(".")
    return float(f"0{whole}.{fraction.partition('.')[0]}") * _BYTES[unit]
