"""`--values` and `--published`."""

from typing import Any, NamedTuple

from ..errors import InputError
from ..io.column_names import key


class Values(NamedTuple):
    """Relative dates count from `day`, or else from each text's cell in `column`."""

    day: str | None
    column: str | None

    @classmethod
    def asked_for(cls, values: bool, published: str | None) -> "Values | None":
        if published is None:
            return cls(None, None) if values else None
        if not values:
            raise InputError("--published is only used for values; add --values")
        from ..chinese.dates import read_timestamp

        if day := read_timestamp(published):
            return cls(day, None)
        if not any(character.isalpha() for character in published) and not published.isdecimal():
            raise InputError(f"--published is {published!r}; give a day, as in 2024-12-27")
        return cls(None, published)

    def add_to(self, record: dict[str, Any]) -> None:
        from ..chinese.normalization import entity_value

        day = self._day_of(record)
        for entity in record["ents"]:
            place = entity["start"], entity["end"], entity["label"]
            entity["value"] = entity_value(record["text"], *place, day)

    def _day_of(self, record: dict[str, Any]) -> str | None:
        from ..chinese.dates import read_timestamp

        if self.column is None:
            return self.day
        cells = [
            cell for name, cell in record.get("meta", {}).items() if key(name) == key(self.column)
        ]
        if not cells:
            remedy = "give --published a day, as in 2024-12-27"
            raise InputError(
                f"plain text has no column {self.column!r}; {remedy}", record["source"]
            )
        return read_timestamp(str(cells[0]))
