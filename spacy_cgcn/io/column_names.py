"""The usual names of columns and fields, in order of preference, and how names are compared."""

import unicodedata
from functools import lru_cache


def _names(spaced: str) -> tuple[str, ...]:
    return tuple(spaced.split())


TEXT_NAMES = _names(
    "text 文本 content 正文 body 内容 內容 sentence 句子 原文 全文 內文 文本内容 正文内容 新闻正文 "
    "新闻内容 文章内容 文章正文 微博正文 微博内容 评论内容 fulltext articlebody maintext "
    "newscontent originaltext encoded texts contents sentences comment 评论 "
    "description 摘要 summary"
)
# Among those, the names that also stand beside an article's text, or over a list of articles.
PART_NAMES = _names("sentence 句子 sentences 评论内容 comment 评论")
SUMMARY_NAMES = _names("description 摘要 summary")
TITLE_NAMES = _names("title 标题 標題 题目 题名 新闻标题 文章标题 headline contenttitle newstitle")
DATE_NAMES = _names(
    "published 发布时间 发布日期 发表时间 发表日期 發布時間 發佈時間 publishtime publishdate "
    "publishedat pubdate pubtime datepublished datetime datatime date 日期 time 时间 時間 "
    "新闻时间 报道时间 createdat timestamp updated"
)
URL_NAMES = _names("url 链接 网址 連結 網址 原文链接 文章链接 新闻链接 link href")


def normalize(text: str) -> str:
    """Without differences of width, and without spaces."""
    return "".join(unicodedata.normalize("NFKC", text).split())


def caseless(name: str) -> str:
    """The form in which names and values are compared: without case, width or spaces."""
    return normalize(name).casefold()


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """The form of the names above: pub_date, Pub Date and pubDate are one name."""
    return caseless(name).replace("_", "").replace("-", "")
