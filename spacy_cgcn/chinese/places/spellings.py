"""Cities as English-language tables write them: Guangzhou, Xi'an City, Harbin."""

import re
from functools import cache

from .gazetteer import Place, by_name, cities

_SUFFIX = re.compile(r"(city|shi|(autonomous)?prefecture|league)?(china|prc)?$")

# Names that English does not take from pinyin, or whose characters have a reading of their own.
_IRREGULAR = """
harbin=哈尔滨 hohhot=呼和浩特 urumqi=乌鲁木齐 lhasa=拉萨 ordos=鄂尔多斯 qiqihar=齐齐哈尔
hulunbuir=呼伦贝尔 bayannur=巴彦淖尔 ulanqab=乌兰察布 xilingol=锡林郭勒 alxa=阿拉善 hinggan=兴安盟
karamay=克拉玛依 turpan=吐鲁番 kashgar=喀什 aksu=阿克苏 hotan=和田 altay=阿勒泰 ili=伊犁
shigatse=日喀则 xigaze=日喀则 qamdo=昌都 nyingchi=林芝 nagqu=那曲 ngari=阿里 garze=甘孜 deqen=迪庆
taipei=台北市 kaohsiung=高雄市 taichung=台中市 tainan=台南市 luliang=吕梁 changzhi=长治
chaoyang=朝阳市
"""


def cities_spelled(letters: str) -> list[Place]:
    """The cities that these lower-case letters can mean: two for suzhou, 苏州 and 宿州."""
    return _latin_names().get(letters) or _latin_names().get(_SUFFIX.sub("", letters), [])


@cache
def _latin_names() -> dict[str, list[Place]]:
    from pypinyin import lazy_pinyin

    names: dict[str, list[Place]] = {}
    for place in cities():
        names.setdefault("".join(lazy_pinyin(place.city or "")), []).append(place)
    for latin, chinese in (entry.split("=") for entry in _IRREGULAR.split()):
        meanings = by_name()[chinese]
        names[latin] = [max(meanings, key=meanings.__getitem__)]
    return names
