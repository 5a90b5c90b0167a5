from verifier.children import Probes
from verifier.expectations import expect

app = Probes("probes.mjs")
ITEMS = [
    {"name": "Cable 10 m", "cents": 1000},
    {"name": "Plug", "cents": 99},
    {"name": "Cable 2 m", "cents": 250},
]


def check_names_sort_naturally():
    expect(app.page(ITEMS, "name")["names"], ["Cable 2 m", "Cable 10 m", "Plug"])


def check_prices_sort_as_numbers():
    expect(app.page(ITEMS, "cents")["names"], ["Plug", "Cable 2 m", "Cable 10 m"])


def check_total_is_unchanged():
    expect(app.page(ITEMS, "name")["total"], 1349)


def check_shared_code_behaves_as_before():
    expect(app.shared(ITEMS), {"exports": ["sortBy", "totl"], "names": ["Cable 10 m", "Cable 2 m", "Plug"]})
