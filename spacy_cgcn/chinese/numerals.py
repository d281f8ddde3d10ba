"""Chinese numerals in dates and editions: 二〇二三年十二月, 第三十届."""

import re

_DIGITS = dict(zip("〇○零一二三四五六七八九两", "0001234567892", strict=True))
NUMERAL = "[〇○零一二三四五六七八九十百两]{1,5}"
_IN_DATE = re.compile(f"{NUMERAL}(?=[年月日号届])")


def number(numeral: str) -> int:
    if numeral.isdecimal():
        return int(numeral)
    total, digits = 0, ""
    for character in numeral:
        if character in "十百":
            total, digits = total + int(digits or 1) * (10 if character == "十" else 100), ""
        else:
            digits += _DIGITS[character]
    return total + int(digits or 0)


def with_digits(text: str) -> str:
    return _IN_DATE.sub(lambda found: str(number(found[0])), text)
