"""Amounts in running text: counts, percentages, money and measurements. Text is folded."""

import re
from decimal import Decimal

from .numerals import read_numeral

Number = int | float

_NUMERAL_CHARACTERS = "0-9〇○零一二三四五六七八九十百千万亿两廿卅壹贰叁肆伍陆柒捌玖拾佰仟"
_NUMBER = rf"(?:[-+−负]|零下)?[{_NUMERAL_CHARACTERS}](?:[{_NUMERAL_CHARACTERS}.,点]|个(?=亿))*"
_DIGIT = "[1-9一二三四五六七八九]"
# The tagger's span is only a part of the number, or of an estimate or a range.
_GOES_ON_BEFORE = re.compile(r"(?:\d[.,]?|[十百千万亿几]|分之|[^人次总指系分参倍点票岁户件]数)$")
_GOES_ON_AFTER = re.compile(
    r"[.,]?\d|[十百万亿几]|千(?![米克瓦伏卡])|[多余](?!年|哈|特|伦)|分之|[-—~至到][\d.]+[万亿]"
)

_CURRENCY_NAMES = """
CNY 人民币 元人民币 RMB rmb CNY; USD 美元 美金 US$ USD; EUR 欧元 € EUR; GBP 英镑 £ GBP
JPY 日元 日圆 JPY; HKD 港元 港币 元港币 HK$ 港币$ HKD; MOP 澳门元 澳门币
TWD 新台币 台币 元新台币 元台币 NT$ TWD; KRW 韩元 韩币; AUD 澳元 澳大利亚元; CAD 加元 加币 加拿大元
SGD 新加坡元 新元; NZD 新西兰元 纽元; CHF 瑞士法郎 瑞郎; RUB 卢布 俄罗斯卢布; THB 泰铢; INR 印度卢比
IDR 印尼盾 印尼卢比; VND 越南盾; MYR 令吉 林吉特 马币; ZAR 兰特; BRL 雷亚尔 巴西雷亚尔
DKK 丹麦克朗; SEK 瑞典克朗; NOK 挪威克朗; TRY 土耳其里拉; AED 阿联酋迪拉姆; SAR 沙特里亚尔
MXN 墨西哥比索; PHP 菲律宾比索; ARS 阿根廷比索; PKR 巴基斯坦卢比; UAH 格里夫纳; KZT 坚戈; PLN 兹罗提
"""
_CURRENCIES = {
    name: code
    for code, *names in map(str.split, re.split("[;\n]", _CURRENCY_NAMES.strip()))
    for name in names
}
_CURRENCY = "|".join(map(re.escape, sorted(_CURRENCIES, key=len, reverse=True)))
_MONEY = re.compile(
    rf"(?P<prefix>{_CURRENCY}|[¥$])?(?P<number>{_NUMBER})"
    rf"(?:(?P<suffix>{_CURRENCY})|(?P<yuan>[元块])(?:(?P<tenths>{_DIGIT})[角毛]?)?[钱整]?)?"
)
_OTHER_YUAN = re.compile("台币|港币|澳门[币元]|[新加澳]币|日本|日元|银元|大洋|法币|金圆")
_AMERICAN = re.compile("美[元金国股]")

_PERCENT = re.compile(rf"百分之(?P<after>{_NUMBER})|(?P<before>{_NUMBER})(?:%|个?百分点)")
_MEASUREMENT = re.compile(rf"(?:每(?P<per>小时|秒|分钟))?(?P<number>{_NUMBER})(?P<unit>\D.*)")
_UNIT = re.compile(
    r"(?:(?:[平立]方)?(?:公[里尺分斤顷升吨厘]|英[里尺寸亩哩呎吋]|海里|[千分厘毫微纳]?米)"
    r"|[千毫微兆吉]?(?:克拉?|瓦[时特]?|伏特?|安[时培]?|赫兹?|帕|焦耳?|卡|牛米?|升|吨)"
    r"|平米?|亩|斤|里|尺|寸|码|磅|盎司|加仑|桶|标箱|光年|马力|像素|分贝|级|(?:摄氏|华氏)?度"
    r"|[℃℉°㎡]|°[CF]|[A-Za-zμ]{1,4}[23]?)(?:[/每](?:小时|[秒年日天]|[a-zA-Z]{1,3}))?"
)


def is_cut_off(before: str, after: str) -> bool:
    """Whether a number goes on outside its span, as 30 does in 30多万."""
    return bool(_GOES_ON_BEFORE.search(before) or _GOES_ON_AFTER.match(after))


def read_count(text: str) -> Number | None:
    if text in ("一半", "半数"):
        return 0.5
    below, is_fraction, above = text.partition("分之")
    if is_fraction:
        numerator, denominator = _signed(above), read_numeral(below)
        return _plain(numerator / denominator) if numerator and denominator else None
    return None if re.match(r"0\d", text) else _plain(_signed(text.replace("俩", "两")))


def read_ordinal(text: str) -> Number | None:
    return 1 if text == "首" else _plain(read_numeral(text.removeprefix("第")))


def read_percentage(text: str) -> Number | None:
    if found := _PERCENT.fullmatch(text):
        return _plain(_signed(found["before"] or found["after"]))
    if found := re.fullmatch(rf"({_NUMBER})成({_DIGIT})?", text):  # Tenths: 三成五 is 35%.
        tenths, rest = _signed(found[1]), read_numeral(found[2] or "0")
        return _plain(tenths * 10 + rest) if tenths and tenths <= 10 and rest is not None else None
    number = _signed(text[:-1]) if text.endswith("‰") else None
    return _plain(number / 10) if number else None


def read_money(text: str, context: str, *, is_mainland: bool) -> dict[str, Number | str] | None:
    """元, ¥ and $ depend on where the text is from, and on the currencies that `context` names."""
    found = _MONEY.fullmatch(text)
    amount = _signed(found["number"]) if found else None
    if not found or amount is None:
        return None
    if found["tenths"]:
        amount += (read_numeral(found["tenths"]) or 0) * Decimal("0.1")
    named = {_CURRENCIES[name] for name in found.group("prefix", "suffix") if name in _CURRENCIES}
    if not named and is_mainland:
        if found["prefix"] == "$":
            named = {"USD"} if _AMERICAN.search(context) else set()
        elif found["prefix"] or found["yuan"]:
            named = set() if _OTHER_YUAN.search(context) else {"CNY"}
    return {"amount": _number(amount), "currency": named.pop()} if len(named) == 1 else None


def read_measurement(text: str) -> dict[str, Number | str] | None:
    """The unit stays as it is written, and nothing is converted."""
    if height := re.fullmatch(r"([12一两])米(\d\d?|[一二三四五六七八九]{1,2})", text):
        text = "".join([str(read_numeral(height[1])), ".", *map(_digit, height[2]), "米"])
    found = _MEASUREMENT.fullmatch(text)
    if not found:
        return None
    number, unit = found["number"], found["unit"]
    # The 千 of 5千瓦 is the unit's, but that of 两万五千米 is the number's.
    if number[1:].endswith("千") and _UNIT.fullmatch(f"千{unit}") and number[-3:-2] != "万":
        number, unit = number[:-1], f"千{unit}"
    amount = _signed(number)
    if amount is None or not _UNIT.fullmatch(unit):
        return None
    return {"amount": _number(amount), "unit": unit + (f"/{found['per']}" if found["per"] else "")}


def _digit(character: str) -> str:
    return str(read_numeral(character))


def _signed(text: str) -> Decimal | None:
    unsigned = re.sub("^(?:[-+−负]|零下)", "", text)
    number = read_numeral(unsigned.replace("个亿", "亿"))
    return -number if number and unsigned != text and text[0] != "+" else number


def _plain(number: Decimal | None) -> Number | None:
    return None if number is None else _number(number)


def _number(number: Decimal) -> Number:
    return int(number) if number == int(number) else float(number)
