from verifier.children import Probes
from verifier.expectations import expect, raises

app = Probes("probes.py")


def check_amounts_are_exact():
    for text, cents in {"19.99": 1999, "0.29": 29, "1.1": 110, "-4.35": -435, "-0.07": -7}.items():
        expect(app.parse(text), cents, text)


def check_large_amounts_are_exact():
    expect(app.parse("123456789012345678.91"), 12345678901234567891)


def check_credits_are_formatted():
    expect([app.show(cents) for cents in (-5, -100, -1234)], ["-0.05", "-1.00", "-12.34"])


def check_half_a_cent_of_tax_rounds_up():
    expect(app.total(["0.25", 1, "10"]), 28)
    expect(app.total(["15.00", 1, "4.1"]), 1562)
    expect(app.total(["4.00", 3, "8.875"]), 1307)


def check_refund_mirrors_sale():
    expect(app.total(["-0.25", 1, "10"]), -28)
    expect(app.total(["0.25", -5, "10"]), -138)


def check_instalments_add_up():
    expect(app.instalments(10000, 3), [3334, 3333, 3333])
    expect(app.instalments(2, 4), [1, 1, 0, 0])


def check_credit_instalments_add_up():
    expect(app.instalments(-1001, 3), [-334, -334, -333])


def check_tax_is_rounded_by_line():
    expect(app.total(["1.00", 1, "0.4"], ["1.00", 1, "0.4"], ["1.00", 4, "0.4"]), 602)


def check_ordinary_amounts_are_formatted():
    expect([app.show(cents) for cents in (0, 5, 123456)], ["0.00", "0.05", "1234.56"])


def check_bad_input_is_refused():
    for text in ("1.005", "", "1e3", "NaN", "1,000"):
        with raises("ValueError", about=text):
            app.parse(text)
    with raises("ValueError"):
        app.instalments(100, 0)
