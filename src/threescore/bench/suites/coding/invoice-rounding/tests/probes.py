from billing import invoice, money

parse = money.parse_amount
show = money.format_amount
instalments = invoice.instalments


def total(*lines):
    return invoice.total([invoice.Line("Item", *line) for line in lines])
