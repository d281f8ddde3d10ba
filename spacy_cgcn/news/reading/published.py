"""The day of publication that a page's address holds."""

import re
from contextlib import suppress
from datetime import date

from ...chinese.dates.timestamps import YEAR_FIRST as YEAR_FIRST
from ...chinese.dates.timestamps import read_timestamp

read_published = read_timestamp  # Until the readers import it themselves.

_IN_ADDRESS = re.compile(r"[/_t](20\d\d)[-/]?(\d\d)[-/]?(\d\d)(?=[/_.])")


def published_in_address(url: str) -> str | None:
    if found := _IN_ADDRESS.search(url):
        with suppress(ValueError):
            return date(*map(int, found.groups())).isoformat()
    return None
