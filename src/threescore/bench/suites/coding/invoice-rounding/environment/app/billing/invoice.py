from dataclasses import dataclass

from .money import parse_amount, percent_of


@dataclass
class Line:
    description: str
    unit_price: str
    quantity: int = 1
    tax_rate: str = "0"

    def net(self):
        return parse_amount(self.unit_price) * self.quantity

    def tax(self):
        return percent_of(self.net(), self.tax_rate)


def total(lines):
    return sum(line.net() + line.tax() for line in lines)


def instalments(cents, count):
    if count < 1:
        raise ValueError("there must be at least one instalment")
    return [cents // count] * count
