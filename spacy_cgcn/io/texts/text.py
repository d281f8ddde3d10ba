"""A text with its origin, and the options that say where in a file texts are."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import InputError
from ..tables.header import fold

# In order of preference. No titles: beside a body with an unusual name, that is a wrong guess.
TEXT_NAMES = (
    *(
        "text",
        "文本",
        "content",
        "正文",
        "body",
        "内容",
        "內容",
        "sentence",
        "句子",
        "原文",
        "全文",
    ),
    *(
        "文本内容",
        "正文内容",
        "新闻正文",
        "新闻内容",
        "文章内容",
        "微博正文",
        "微博内容",
        "评论内容",
    ),
    *("full_text", "texts", "contents", "sentences", "comment", "评论"),
)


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
        spelled = {fold(name): name for name in reversed(present)}
        wanted = [("--column", self.text_names), *(("--keep", [name]) for name in self.keep)]
        chosen = []
        for flag, names in wanted:
            name = next((spelled[key] for key in map(fold, names) if key in spelled), None)
            if name is None:
                what = repr(names[0]) if len(names) == 1 else "with a usual name for text"
                found = ", ".join(name[:30] for name in present[:30] if name)
                message = f"no column or field {what}; give {flag} one of: {found}"
                raise InputError(message, source)
            chosen.append(names[0] if names[0] in present else name)
        return chosen
