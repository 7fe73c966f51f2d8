"""The base model, and the field types that routes share."""

import re
from datetime import UTC, date, datetime, time
from functools import partial
from itertools import islice
from operator import is_
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer, WithJsonSchema, model_validator
from pydantic_core import PydanticCustomError

T = TypeVar("T")

ACCOUNT = r"[A-Za-z0-9][A-Za-z0-9._@+|:=-]{0,127}"
USABLE = "1 to 128 letters, digits or ._@+|:=-, starting with a letter or a digit"

_MOST_FIELDS = 20
_DATE = r"^\d{4}-\d\d-\d\d([Tt ]\d\d:\d\d(:\d\d([.,]\d+)?)?([Zz]|[+-]\d\d(:?[0-5]\d)?)?)?$"


def _date(value: object) -> datetime:
    if isinstance(value, str) and len(value) <= 40 and re.match(_DATE, value.strip(), re.ASCII):
        try:
            value = datetime.fromisoformat(value.strip().upper())
        except ValueError:
            raise PydanticCustomError("date_invalid", "Input should be a real day and time") from None
    if type(value) is date:
        value = datetime.combine(value, time.min)
    if not isinstance(value, datetime):
        raise PydanticCustomError("date_parsing", "Input should be an ISO 8601 date, such as 2026-10-01T09:30:00Z")
    return value if value.tzinfo else value.replace(tzinfo=UTC)


_DATE_SCHEMA = WithJsonSchema({"type": "string", "pattern": _DATE, "maxLength": 40})
Date = Annotated[datetime, BeforeValidator(_date), _DATE_SCHEMA]
AnswerDate = Annotated[datetime, PlainSerializer(datetime.isoformat, when_used="json"), _DATE_SCHEMA]
"""A date for a `PlainAnswer`. It is written as in every other answer, with `+00:00` where pydantic would put `Z`."""
Text = Annotated[str, Field(max_length=512)]
Name = Annotated[str, Field(min_length=1, max_length=512)]
WhereSet = Annotated[T | None, Field(exclude_if=partial(is_, None))]
"""Left out of an answer, not null, when it has no value."""


class Answer(BaseModel):
    # Fields are described in `Field`: reading docstrings would parse the source at every cold start.
    model_config = ConfigDict(frozen=True, defer_build=True, hide_input_in_errors=True)


class PlainAnswer(Answer):
    """It holds no metadata, whose numbers keep their digits, so pydantic's own and quicker JSON will do."""


class Request(Answer):
    model_config = ConfigDict(strict=True, extra="forbid")

    null_clears: ClassVar[frozenset[str]] = frozenset()

    @model_validator(mode="before")
    @classmethod
    def _leave_out_excess_and_nulls(cls, sent: Any) -> Any:
        if isinstance(sent, dict) and len(sent) > _MOST_FIELDS:
            # It is refused anyway, and a fault for each unknown field would take a hundred times the body's size.
            unknown = islice((name for name in sent if name not in cls.model_fields), _MOST_FIELDS)
            sent = {name: sent[name] for name in (*cls.model_fields, *unknown) if name in sent}
        if not isinstance(sent, dict) or None not in sent.values():
            return sent
        optional = {name for name, field in cls.model_fields.items() if not field.is_required()} - cls.null_clears
        return {name: value for name, value in sent.items() if value is not None or name not in optional}


class Empty(Request):
    """A request with no fields."""


class Accepted(Answer):
    accepted: bool = True
