"""One number, in digits, characters or both: 1,234.5, 1.2千万, 一万五, 二〇二三."""

import re
from decimal import Decimal

# A whole number below a thousand, or a year, as dates and editions write it in characters.
NUMERAL = "[〇○零一二三四五六七八九十百两廿卅]{1,5}"

_DIGITS = str.maketrans("〇○零一二三四五六七八九两壹贰叁肆伍陆柒捌玖", "0001234567892123456789")
_VARIANTS = str.maketrans({"廿": "二十", "卅": "三十", "拾": "十", "佰": "百", "仟": "千"})
_SCALES = {"亿": 10**8, "万": 10**4, "千": 1000, "百": 100, "十": 10}
_ARABIC = re.compile(r"(?:[0-9]+|[1-9][0-9]{0,2}(?:,[0-9]{3})+)(?:\.[0-9]+)?")
_SPELLED_OUT = re.compile("[〇○零一二三四五六七八九]+")
_IN_DATE = re.compile(f"{NUMERAL}(?=[年月日号届季])")
_LONGEST = 60


def read_numeral(text: str) -> Decimal | None:
    """The number that simplified `text` states exactly. 三四 and 十几 are estimates: None."""
    if len(text) > _LONGEST:
        return None
    text = text.translate(_VARIANTS)
    # Read digit by digit, as years are. Two digits in a row are an estimate instead.
    if _SPELLED_OUT.fullmatch(text) and len(text) > 3:
        return Decimal(text.translate(_DIGITS))
    return _read(text)


def whole_number(text: str) -> int | None:
    number = read_numeral(text)
    return int(number) if number is not None and number == int(number) else None


def with_digits(text: str) -> str:
    """二〇二三年十二月 becomes 2023年12月."""
    return _IN_DATE.sub(lambda found: str(whole_number(found[0]) or found[0]), text)


def _read(text: str) -> Decimal | None:
    if _ARABIC.fullmatch(text):
        return Decimal(text.replace(",", ""))
    if len(text) == 1 and text.translate(_DIGITS) != text:
        return Decimal(text.translate(_DIGITS))
    whole, point, decimals = text.partition("点")
    if point and _SPELLED_OUT.fullmatch(decimals):
        number = _read(whole)
        return None if number is None else number + Decimal(f".{decimals.translate(_DIGITS)}")
    scale = next((scale for scale in _SCALES if scale in text), None)
    return _scaled(*text.rpartition(scale)) if scale else None


def _scaled(head: str, scale: str, tail: str) -> Decimal | None:
    size = _SCALES[scale]
    if head:
        times = _read(head)
        if size < 10**4 and len(head) > 1 and not (_ARABIC.fullmatch(head) or "点" in head):
            return None
    else:  # 十五 and 百万 leave out their 一, but 万一 is a word.
        times = Decimal(1) if scale == "十" or not tail else None
    rest = _remainder(tail, size)
    return times * size + rest if times is not None and rest is not None and rest < size else None


def _remainder(tail: str, size: int) -> Decimal | None:
    if not tail:
        return Decimal(0)
    if tail[0] in "零〇":
        return _read(tail[1:])
    number = _read(tail)
    if number is not None and len(tail) == 1 and tail not in _SCALES:
        return number * size // 10  # 一万五 is 一万五千.
    # 1万25 could be 10,025 or 12,500.
    return None if tail.isdecimal() and len(tail) != len(str(size)) - 1 else number
