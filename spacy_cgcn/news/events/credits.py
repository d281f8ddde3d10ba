"""Datelines, by-lines and editors' credits, in folded text: what is about the report itself."""

import re

# 中新社广州12月10日电(记者 王某), 本报讯, 央视网消息:
DATELINE = re.compile(
    r"(?:^|(?<=[\n)】]))[ ,]*(?:[^\n,。;!?]{1,5}[网社报],)?(?P<where>[^\n,。;!?]{0,20}?)"
    r"(?:(?:(?P<month>\d\d?)月)?(?P<day>\d\d?)日(?:专?电|讯|消息)(?![视影竞子力动话池商网])"
    r"|(?<=[报网社闻育线端])(?:讯|消息(?=[ :(])))[ :]*(?:\([^()\n]{0,50}\))?"
)
_CREDIT = re.compile(
    r"[(【\[][^()【】\n]{0,20}?(?:记者|编辑|责编|来源|作者|通讯员|原标题|完(?=\)))[^()【】\n]{0,60}[)】\]]"
    r"|^(?:责任编辑|编辑|责编|来源|作者|原标题|文)[:/|][^\n。]{0,60}$",
    re.MULTILINE,
)
DATELINE_REACH = 250


def without_credits(body: str) -> str:
    if found := DATELINE.search(body, 0, DATELINE_REACH):
        body = body[: found.start()] + body[found.end() :]
    return _CREDIT.sub("", body)
