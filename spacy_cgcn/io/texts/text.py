"""A text with its origin, and the options that say where in a file texts are."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import InputError
from ..column_names import DATE_NAMES, TEXT_NAMES, TITLE_NAMES, URL_NAMES, key

_NOT_TEXT = {"", "id", "编号", "序号", "label", "标签", "source", "来源", *DATE_NAMES, *URL_NAMES}


class Text(NamedTuple):
    text: str
    source: str | None = None
    kept: dict[str, Any] | None = None


@dataclass(frozen=True, kw_only=True)
class Layout:
    lines: bool = False
    column: str | None = None
    sheet: str | None = None
    keep: Sequence[str] = ()

    @property
    def text_names(self) -> Sequence[str]:
        return TEXT_NAMES if self.column is None else (self.column,)

    def choose(self, present: Sequence[str], source: str | Path) -> list[str]:
        """Among a file's column or field names: that of the text, then those to keep."""
        spelled = {key(name): name for name in reversed(present)}
        text_names = self.text_names
        # Beside a column with an unusual name, which may be the body, a title is a wrong guess.
        others = spelled.keys() - _NOT_TEXT - set(TITLE_NAMES)
        if self.column is None and all(map(str.isdigit, others)):
            text_names = (*text_names, *TITLE_NAMES)
        wanted = [("--column", text_names), *(("--keep", [name]) for name in self.keep)]
        chosen = []
        for flag, names in wanted:
            name = next((spelled[one] for one in map(key, names) if one in spelled), None)
            if name is None:
                what = repr(names[0]) if len(names) == 1 else "with a usual name for text"
                found = ", ".join(name[:30] for name in present[:30] if name)
                message = f"no column or field {what}; give {flag} one of: {found}"
                raise InputError(message, source)
            chosen.append(names[0] if names[0] in present else name)
        return chosen
