"""The same documents and checks in pydantic. Reads a reply from standard input, and prints microseconds."""

import datetime
import sys
import timeit
from decimal import Decimal
from typing import Literal, Optional

reply = sys.stdin.buffer.read()
try:
    from pydantic import BaseModel, Field, ValidationError, model_validator
except ImportError:
    sys.exit()

CENT, TWO_CENTS = Decimal("0.01"), Decimal("0.02")


class Closed(BaseModel, extra="forbid"):
    pass


class Receipt(Closed):
    company: Optional[str] = Field(min_length=1, max_length=100)
    date: datetime.date
    address: Optional[str]
    total: Optional[Decimal] = Field(ge=0)


class Line(Closed):
    quantity: Decimal
    unit_price: Decimal
    amount: Decimal

    @model_validator(mode="after")
    def rules(self) -> "Line":
        assert abs(self.quantity * self.unit_price - self.amount) <= TWO_CENTS
        return self


class Invoice(Closed):
    invoice_date: datetime.date
    due_date: Optional[datetime.date]
    currency: Optional[str] = Field(pattern="^[A-Z]{3}$")
    incoterm: Optional[Literal["EXW", "FOB", "DAP"]]
    lines: list[Line] = Field(min_length=1, max_length=100)
    subtotal: Decimal
    vat_rate: Optional[Decimal] = Field(ge=0, le=100)
    vat_amount: Optional[Decimal]
    total_amount: Decimal

    @model_validator(mode="after")
    def rules(self) -> "Invoice":
        assert sum(line.amount for line in self.lines) == self.subtotal
        assert abs(self.subtotal + (self.vat_amount or 0) - self.total_amount) <= CENT
        assert self.due_date is None or self.due_date >= self.invoice_date
        return self


class Row(Closed):
    date: datetime.date
    text: str = Field(min_length=1, max_length=80)
    amount: Decimal
    balance: Decimal


class Statement(Closed):
    opening: Decimal
    rows: list[Row]
    closing: Decimal

    @model_validator(mode="after")
    def rules(self) -> "Statement":
        assert self.opening + sum(row.amount for row in self.rows) == self.closing
        assert all(a.balance + b.amount == b.balance for a, b in zip(self.rows, self.rows[1:]))
        return self


model = {"receipt": Receipt, "invoice": Invoice, "statement": Statement}[sys.argv[1]]


def accept() -> bool:
    try:
        model.model_validate_json(reply)
    except ValidationError:
        return False
    return True


assert accept() == (sys.argv[2] == "true")
repeats = max(1, 10_000 // len(reply))
print(min(timeit.repeat(accept, number=repeats, repeat=200)) / repeats * 1e6)
