"""The one form that every input is read into."""

from typing import NamedTuple

from ..errors import InputError


class Article(NamedTuple):
    source: str
    body: str
    title: str | None = None
    url: str | None = None
    published: str | None = None  # ISO 8601, Beijing time; the date alone if no time is given
    unread_date: str | None = None  # what stood in its place, if that could not be read
    named_fields: tuple[str, ...] = ()  # those found under a name that the user gave

    @property
    def text(self) -> str:
        return "\n".join(filter(None, (self.title, self.body)))


class Skipped(NamedTuple):
    source: str
    reason: str

    @classmethod
    def because(cls, source: str, error: InputError) -> "Skipped":
        return cls(source, str(error).removeprefix(source).lstrip(":, "))
