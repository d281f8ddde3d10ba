"""What a column's heading says about its cells. Each pattern takes a folded heading."""

import re

from ...io.column_names import caseless

PROVINCE_NAMES = ("省份", "省", "省名", "省区", "省市", "省级行政区", "province", "prov")
CITY_NAMES = ("城市", "市", "地级市", "地市", "city")
PLACE_NAMES = (
    *PROVINCE_NAMES, *CITY_NAMES, "地区", "地域", "区域", "地点", "属地", "ip属地", "位置",
    "发布位置", "地址", "举办地", "所在地", "region", "area", "place", "location", "address",
)  # fmt: skip
TIME_NAMES = (
    "日期", "时间", "年份", "年度", "年", "月份", "发布时间", "date", "time", "year", "month",
)  # fmt: skip
VALUE_NAMES = ("指数", "百度指数", "搜索指数", "数值", "数量", "value", "volume", "count", "index")
KEYWORD_NAMES = ("关键词", "关键字", "指标", "keyword", "keywords", "word", "indicator")
USUAL_NAMES = PLACE_NAMES + TIME_NAMES + VALUE_NAMES + KEYWORD_NAMES

_UNIT = r"(\(.*\))?$"
_WORD = r"(?<![a-z])(?:{})(?![a-z])".format

TIME = re.compile(r"date|time|year|month|quarter|period|day|日期|时间|年|月|季度|_at$")
PLACE_CODE = re.compile(r"code|代码|编码|区划")
# Numbers that name or order things, so that their sum means nothing.
CODE = re.compile(
    r"(code|序号|编号|代码|编码|区划|区号|邮编|排名|名次|位次|排序|届|届数|届次|等级|级别|[经纬]度)"
    rf"{_UNIT}|(^|[^a-z])([a-z]?|user|post|city|prov|area|region|event|weibo)id$|"
    + _WORD("no|rank|ranking|row|lon|lng|lat|longitude|latitude|edition|grade|level|zip")
    + "$"
)
# Identifies one post or article, unlike a user's id or a serial number.
POST_ID = re.compile(
    r"(微博|博文|帖子|文章|评论|笔记|视频|weibo|post|tweet|article|note)_?id|[mb]id|(微博|文章)?(url|链接)"
)
POST = re.compile(r"正文|内容|标题|昵称|用户|作者|text|content|title|user|author")
ENGAGEMENT = re.compile(
    r"转发|评论|点赞|阅读|播放|收藏|粉丝|字数|repost|retweet|comment|like|view|shares|follower"
)
NAME = re.compile(r"名称$|赛事名?$|比赛$|(name|race|event|competition)$")
REMARK = re.compile(r"备注|注释|说明|来源|单位$|^注$|" + _WORD("notes?|remarks?|source|unit"))
AMOUNT = re.compile(
    rf"([数量额次值]|人口|转发|点赞|评论|阅读|count|volume|value|total|amount|num|number|sum|s|^n){_UNIT}"
)
# Levels rather than quantities: two years of one are averaged, not added.
LEVEL = re.compile(
    rf"指数|index|率|占比|比重|比例|[人日月年平]均|均值|中位|%|(度|得分|评分){_UNIT}|"
    + _WORD("mean|avg|average|median|rate|ratio|share|percent|percentage|score")
    + "|percapita"
)
# Worked out from the other columns.
DERIVED = re.compile(
    rf"^(所?占(全国|总.)?)?(比|比重|比例|百分比){_UNIT}|同比|环比|比上年|^增[长速幅减]|"
    rf"^(share|percent|percentage|growth|change){_UNIT}"
)
_TOTAL = re.compile(rf"([合总小共累]计|总和|汇总|(grand|sub)?totals?)[:：]?{_UNIT}")
# These are totals in a table of figures, but can be a category in a list of events.
_WHOLE = re.compile(
    r"全[年省市区县部国]|总[数量体]|整体|不限|年?平均值?|均值|all|overall|sum|average|mean"
)


def says(pattern: re.Pattern[str], heading: str) -> bool:
    return bool(pattern.search(caseless(heading[:200])))


def is_total(text: str, *, loosely: bool = False) -> bool:
    """Whether a heading or a row's label stands for the others together."""
    return says(_TOTAL, text) or (loosely and bool(_WHOLE.fullmatch(caseless(text[:200]))))


def suggests_role(heading: str) -> bool:
    """Whether numbers under this heading could be dates or places."""
    return caseless(heading) in USUAL_NAMES or says(TIME, heading) or says(PLACE_CODE, heading)
