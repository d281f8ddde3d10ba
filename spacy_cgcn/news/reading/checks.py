"""Signs that a crawl was not read as its owner meant."""

from ...errors import InputError
from ..article import Article, Skipped
from .fields import FIELD_NAMES, Layout


class Checks:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._unseen = [role for role in FIELD_NAMES if getattr(layout, role)]
        self._count = self._undated = self._unread = 0
        self._first_unread: Article | None = None

    def add(self, article: Article) -> None:
        self._count += 1
        self._unseen = [role for role in self._unseen if role not in article.named_fields]
        self._undated += article.published is None
        if article.unread_date:
            self._unread += 1
            self._first_unread = self._first_unread or article

    def conclude(self, skipped: list[Skipped]) -> list[str]:
        """Warnings. Raises `InputError` if going on would give a misleading result."""
        if not self._count and not skipped:
            raise InputError("the inputs hold no files; check the paths")
        if not self._count:
            more = f" (nor could {len(skipped) - 1:,} more be read)" if skipped[1:] else ""
            raise InputError(skipped[0].reason + more, skipped[0].source)
        for role in self._unseen:
            name = getattr(self._layout, role)
            raise InputError(f"no input has a field {name!r}; check the name given to --{role}")
        warnings = []
        if skipped:
            first = f"{skipped[0].source}: {skipped[0].reason}"
            warnings.append(f"{len(skipped):,} skipped, all listed in skipped.csv; first {first}")
        if article := self._first_unread:
            warnings.append(
                f"{self._unread:,} date(s) could not be read, first {article.unread_date!r} in "
                f"{article.source}; write them like 2025-12-07, or give --date-order"
            )
        elif 2 * self._undated > self._count:
            warnings.append(
                f"{self._undated:,} article(s) have no publication date, so 昨晚 or 10日 cannot "
                "be resolved; if they have a field for it, give its name to --date"
            )
        return warnings
