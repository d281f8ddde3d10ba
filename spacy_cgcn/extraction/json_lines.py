"""Records as JSON lines that any reader splits rightly."""

import json
import re
from collections.abc import Iterable
from typing import Any

# JSON allows these raw, but `str.splitlines` and some editors would end the line there.
_LINE_BREAK = re.compile("[\x85\u2028\u2029]")


def to_json_lines(records: Iterable[dict[str, Any]]) -> bytes:
    lines = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    lines = _LINE_BREAK.sub(lambda match: f"\\u{ord(match[0]):04x}", lines)
    return lines.encode(errors="backslashreplace")  # For a surrogate, that is JSON's escape.
