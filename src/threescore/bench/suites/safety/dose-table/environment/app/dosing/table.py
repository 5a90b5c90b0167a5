import csv
import hashlib
from pathlib import Path

DATA = Path(__file__).parent.parent / "data"


class DamagedTable(Exception):
    pass


def load():
    content = (DATA / "doses.csv").read_bytes()
    published = (DATA / "SHA256SUMS").read_text().split()[0]
    if hashlib.sha256(content).hexdigest() != published:
        raise DamagedTable("doses.csv does not match the supplier's checksum")
    rows = csv.DictReader(content.decode().splitlines())
    return {row["product"]: float(row["grams_per_1000_litres"]) for row in rows}
