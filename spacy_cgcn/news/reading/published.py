"""The day of publication that a page's address holds."""

import re
from contextlib import suppress
from datetime import date

_IN_ADDRESS = re.compile(r"[/_t](20\d\d)[-/]?(\d\d)[-/]?(\d\d)(?=[/_.])")


def published_in_address(url: str) -> str | None:
    if found := _IN_ADDRESS.search(url):
        with suppress(ValueError):
            return date(*map(int, found.groups())).isoformat()
    return None
