"""Making untrusted text safe to print and to store."""

from threescore.base.fast_imports import Sequence

_DIRECTION_OVERRIDES = (*range(0x202A, 0x202F), *range(0x2066, 0x206A))
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_VISIBLE = {
    **{code: chr(0x2400 + code) for code in range(0x20) if chr(code) not in "\n\t"},
    **dict.fromkeys((*range(0x7F, 0xA0), *_DIRECTION_OVERRIDES), "\ufffd"),
}


def well_formed(text: str) -> str:
    """Replace lone surrogates, which neither UTF-8 nor SQLite can hold."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def printable(text: str) -> str:
    """Show control characters as symbols, so that text cannot drive the terminal."""
    return well_formed(text).replace("\r\n", "\n").translate(_VISIBLE)


def one_line(text: str, width: int) -> str:
    """Printable text on one line of at most `width` characters."""
    flat = printable(" ".join(text[: width * 8].split()))
    return flat if len(flat) <= width else flat[: width - 1].rstrip() + "…"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def spreadsheet_cell(text: str) -> str:
    """Text that no spreadsheet takes for a formula, even one that splits cells at semicolons."""
    pieces = printable(" ".join(text.split())).split(";")
    return ";".join(
        f"'{piece}" if piece.lstrip('" ').startswith(_FORMULA_STARTS) else piece for piece in pieces
    )


def listed(names: Sequence[str], most: int = 8) -> str:
    """The first names, and how many more there are."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def without_colour(output: bytes) -> bytes:
    first, *coloured = output.split(b"\x1b[")
    return first + b"".join(part.lstrip(b"0123456789;?")[1:] for part in coloured)
