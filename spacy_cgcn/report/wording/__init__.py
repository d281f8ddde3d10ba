"""The report's words, from one TOML file for each language, and how it writes numbers."""

import re
import tomllib
from collections.abc import Iterable
from importlib.resources import files
from itertools import islice

from ...errors import InputError

LANGUAGES = ("zh", "en")
MISSING = "—"


class Wording:
    """`words("section.key", name=...)` fills in a text. Every text can use `unit` and `units`."""

    def __init__(self, language: str, level: str) -> None:
        if language not in LANGUAGES:
            raise InputError(f"language is {language!r}; choose one of {', '.join(LANGUAGES)}")
        self.language, self._level = language, level
        self._texts = tomllib.loads((files(__name__) / f"{language}.toml").read_text("utf-8"))

    def __call__(self, key: str, /, **fields: object) -> str:
        section, name = key.split(".")
        units = {form: self._texts[form][self._level] for form in ("unit", "units")}
        return str(self._texts[section][name].format(**units, **fields))

    def month(self, number: int) -> str:
        return self("page.months").split()[number - 1]

    def region(self, name: str) -> str:
        return self._texts["province"].get(name, name) if self._level == "province" else name

    def label(self, label: str) -> str:
        return self._texts["entity"].get(label, label)

    def sport(self, sport: str) -> str:
        return self._texts["sport"].get(sport, sport)

    def period(self, label: str) -> str:
        """A period's label or a date. Without a year, digits alone would be hard to read."""
        if "~" in label:
            return " – ".join(map(self.period, label.split("~")))
        if not (yearless := re.fullmatch(r"M?(\d\d)(?:-(\d\d))?", label)):
            return label
        month = self.month(int(yearless[1]))
        return self("page.day", month=month, day=int(yearless[2])) if yearless[2] else month

    def series(self, items: Iterable[str], limit: int = 6, *, conjoined: bool = False) -> str:
        shown = list(islice(items, limit + 1))
        if conjoined and 1 < len(shown) <= limit:
            shown[-2:] = [self("page.and").join(shown[-2:])]
        return self("page.comma").join(shown[:limit]) + self("page.etc") * (len(shown) > limit)

    def regions(self, names: Iterable[str], limit: int = 6) -> str:
        return self.series(map(self.region, names), limit, conjoined=True)

    def sentences(self, parts: Iterable[str]) -> str:
        return self("page.space").join(filter(None, parts))


def amount(value: float) -> str:
    """A volume: whole numbers in full, others to about five digits."""
    if value >= 1e15 or 0 < value < 1:
        return f"{value:.4g}"
    if value == int(value) or value >= 10_000:
        return f"{value:,.0f}"
    return f"{value:,.1f}" if value >= 100 else f"{value:.2f}"


def fixed(value: float | None, digits: int = 2) -> str:
    return MISSING if value is None else f"{value:z.{digits}f}".replace("-", "−")


def percent(share: float) -> str:
    return f"{share:.1%}"


def probability(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def p_value(p: float) -> str:
    return f"p {'' if p < 0.001 else '= '}{probability(p)}"
