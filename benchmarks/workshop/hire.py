"""Work out what it costs to hire a machine."""

HOURLY_RATES = {"laser": 12, "lathe": 8, "band saw": 5}
MEMBER_DISCOUNT = 0.25
LONGEST_HIRE_HOURS = 6


def hire_price(machine: str, hours: int, is_member: bool) -> float:
    if hours > LONGEST_HIRE_HOURS:
        raise ValueError("The hire is too long.")
    price = HOURLY_RATES[machine] * hours
    if is_member:
        return price * (1 - MEMBER_DISCOUNT)
    return price


def receipt_address(email: str | None, postal: str | None) -> str:
    if email:
        return email
    return postal or "front desk"


def refund(price: float, hours_of_notice: int) -> float:
    if hours_of_notice >= 48:
        return price
    if hours_of_notice >= 24:
        return price / 2
    return 0
