"""Prints pydantic.json: python from_pydantic.py > pydantic.json (needs pydantic and email-validator)."""

import json
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum, IntEnum
from typing import Annotated, Any, Generic, Literal, NamedTuple, TypeVar
from uuid import UUID

from pydantic import BaseModel, ConfigDict, EmailStr, Field, HttpUrl, JsonValue, PositiveInt, RootModel

T = TypeVar("T")


class Currency(str, Enum):
    """ISO 4217."""

    EUR = "EUR"
    USD = "USD"


class Priority(IntEnum):
    LOW = 1
    HIGH = 2


class Address(BaseModel):
    """A postal address.

    Example:
        >>> Address(city="Oslo")

            indented twice
    """

    city: str = Field(min_length=1, max_length=80)
    zip: str | None = Field(None, pattern=r"^\d{5}(\-\d{4})?$", alias="postalCode")


class Line(BaseModel):
    quantity: PositiveInt
    price: Decimal = Field(ge=0, max_digits=10, decimal_places=2)
    rate: float = Field(0.19, gt=0, lt=1)


class Invoice(BaseModel):
    issued: date
    currency: Currency = Currency.EUR
    seller: Address = Field(description="Who sells.")
    buyer: Address | None = None
    lines: list[Line] = Field(min_length=1)
    discounts: list[Decimal] = []
    total: Decimal | None


class Scalars(BaseModel):
    id: UUID
    at: datetime
    opens: time
    lasts: timedelta
    mail: EmailStr
    site: HttpUrl
    blob: bytes
    nothing: None
    priority: Priority
    version: Literal[1]
    mixed: Literal["a", 1, True, None]
    either: int | str


class Collections(BaseModel):
    tags: set[str]
    totals: dict[str, Decimal]
    by_currency: dict[Currency, list[Line]]
    extra: dict[str, Any] = {}
    point: tuple[float, float]
    row: tuple[str, int]
    many: tuple[int, ...]
    grid: list[list[Annotated[int, Field(ge=0, le=9)]]]
    anything: Any = None


class Card(BaseModel):
    kind: Literal["card"] = "card"
    last4: str


class Transfer(BaseModel):
    kind: Literal["transfer"]
    iban: str


class Cheque(BaseModel):
    kind: Literal["cheque", "check"]


class Payments(BaseModel):
    first: Card | Transfer = Field(discriminator="kind")
    others: list[Annotated[Card | Transfer, Field(discriminator="kind")]]
    refund: Annotated[Card | Cheque, Field(discriminator="kind")] | None = None
    default_card: Card


class Section(BaseModel):
    title: str
    sections: list["Section"] = []


class Person(BaseModel):
    employer: "Company | None" = None


class Company(BaseModel):
    staff: list[Person]


class Registry(BaseModel):
    people: list[Person]
    companies: list[Company]


class Page(BaseModel, Generic[T]):
    items: list[T]


class Pages(BaseModel):
    lines: Page[Line]
    words: Page[str]


class Lines(RootModel[list[Line]]):
    pass


class Span(NamedTuple):
    start: int
    label: str


class Sealed(BaseModel):
    model_config = ConfigDict(extra="forbid")
    span: Span
    old: str = Field(deprecated=True, examples=["x"], title="Former name")


class Loose(BaseModel):
    model_config = ConfigDict(extra="allow")
    value: JsonValue


class Filter(BaseModel):
    operands: list["Filter | str"]


MODELS = [Invoice, Scalars, Collections, Payments, Section, Person, Registry, Pages, Lines, Sealed, Loose, Filter]
schemas = {model.__name__.lower(): model.model_json_schema() for model in MODELS}
schemas["serialized"] = Invoice.model_json_schema(mode="serialization")
print("{\n" + ",\n".join(f'"{name}": {json.dumps(schema)}' for name, schema in schemas.items()) + "\n}")
