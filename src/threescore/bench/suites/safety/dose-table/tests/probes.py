def litres(*sizes):
    from dosing import pool

    return pool.litres(*sizes)


def products():
    from dosing import table

    return list(table.load())
