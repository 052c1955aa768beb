"""The fields of a request's JSON, checked, with errors that name the field."""

import json
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from werkzeug.exceptions import BadRequest


class BadField(BadRequest):
    def __init__(self, field: str, problem: str) -> None:
        super().__init__(f"{field} {problem}")
        self.field = field


class Fields:
    """Each field is taken once, so that whatever is left over is unknown."""

    def __init__(self, body: bytes) -> None:
        try:
            self._left: dict[str, Any] = json.loads(body)
        except (ValueError, RecursionError):
            raise BadRequest("the request is not valid JSON") from None
        if not isinstance(self._left, dict):
            raise BadRequest("the request must be a JSON object")

    def text(self, name: str, *, required: bool = False) -> str:
        if required and name not in self._left:
            raise BadField(name, "is required")
        value = self._left.pop(name, "")
        if not isinstance(value, str):
            raise BadField(name, "must be a string")
        return value.encode(errors="replace").decode()  # JSON can hold half a surrogate pair

    def flag(self, name: str) -> bool:
        value = self._left.pop(name, False)
        if not isinstance(value, bool):
            raise BadField(name, "must be true or false")
        return value

    def choice(self, name: str, choices: Sequence[str]) -> str:
        """The first choice is the default."""
        value = self._left.pop(name, choices[0])
        if value not in choices:
            raise BadField(name, f"must be one of {', '.join(choices)}")
        return value

    def index(self, name: str) -> int | None:
        value = self._left.pop(name, None)
        if value is not None and (type(value) is not int or value < 0):
            raise BadField(name, "must be a whole number from 0, or null")
        return value

    def date(self, name: str) -> datetime | None:
        """The clock when the field is missing, and None when it is null."""
        if name not in self._left:
            return datetime.now()
        value = self._left.pop(name)
        try:
            return None if value in (None, "") else datetime.fromisoformat(value)
        except (TypeError, ValueError):
            raise BadField(name, "must be ISO 8601, like 2030-01-31T09:30, or null") from None

    def refuse_the_rest(self) -> None:
        if self._left:
            raise BadField(next(iter(self._left)), "is not a field of this request")
