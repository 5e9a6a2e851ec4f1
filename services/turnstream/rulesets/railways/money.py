"""Dollars, and the sums that the rules name."""

HUNDRED = 100
STARTING_CASH = {3: 2000, 4: 1700, 5: 1400}
"""R4, by the number of players."""
DIRECTORS_PRICE = 1000
BANK_AID = 200


def half(amount: int, exact: bool = False) -> int:
    """R5: half of a price. The odd dollar, or else the odd hundred, is left to the bank."""
    return amount // 2 if exact else whole_hundreds(amount // 2)


def whole_hundreds(amount: int) -> int:
    return amount - amount % HUNDRED
