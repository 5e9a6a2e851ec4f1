"""Dollars, and the sums that the rules name."""

HUNDRED = 100
STARTING_CASH = {3: 2000, 4: 1700, 5: 1400}
"""R4, by the number of players."""
DIRECTORS_PRICE = 1000
BANK_AID = 200


def half(amount: int) -> int:
    """R5: half of a price in whole hundreds. An odd hundred is left to the bank."""
    return amount // (2 * HUNDRED) * HUNDRED
