"""Variants of sentences with labelled results: a few thousand show too few of their wordings."""

import re
from random import Random

from ..model.results.reading import SCORE
from ..model.results.statement import Entity, Result, Statement


def _words(words: str) -> list[str]:
    return words.split()


_BEATS = _words(
    "战胜 击败 力克 险胜 完胜 大胜 轻取 横扫 淘汰 逆转 力挫 掀翻 绝杀 打败 力压 击退 胜 擒"
)
_LOSES = _words("不敌 负于 惜败 输给 败给 惨败给 憾负 完败于 惜负 负 输")
_DRAWS = _words("战平 逼平 打平 绝平 平")
_OBTAINS = _words("获得 夺得 摘得 斩获 收获 拿下 赢得 荣获 荣膺 拿到 取得 勇夺 摘下 获")
_UNREAL = _words("未能 有望 希望 力争 能否 没能 无法 如果 若能 只要 想要 期待 争取 必须")
_RANKS = {
    1: _words("冠军 金牌 第一名 第一 头名 桂冠"),
    2: _words("亚军 银牌 第二名 第二 次席"),
    3: _words("季军 铜牌 第三名 第三"),
}
_PODIUMS = {
    (1, 2): _words("冠亚军 冠、亚军 冠军和亚军 金银牌 金牌和银牌 前两名 一、二名 第一、第二名"),
    (2, 3): _words("亚军和季军 亚、季军 银牌和铜牌 银牌、铜牌 银、铜牌 二、三名 第二、三名 二三位"),
    (1, 2, 3): _words("冠亚季军 冠、亚、季军 前三名 前三 前3名 金银铜牌 三甲 冠军、亚军和季军"),
}
_SHARES = _words("分获 分别获得 分列 获得 包揽 位列 分别夺得 分享 荣膺 依次获得")
# These have other meanings, in which no synonym fits.
_AMBIGUOUS = _words("淘汰 逆转 绝杀 拿下 赢得 取得")
# These tell who won, whatever the verb.
_TELLING = re.compile("被|遭|晋级|出局|无缘|连[胜败]|止步|强")
# What may stand before a side without changing its result. 丁 is a person, 戊 a team, 己 a
# competition and 庚 a place.
_TITLES = (
    "卫冕冠军 上届冠军 上届亚军 己冠军 己亚军 夺冠热门 头号种子 世界排名第一的 排名第三的 东道主"
)
_DESCRIPTIONS = {
    "SPER": _words(
        f"{_TITLES} 世界冠军 己金牌得主 庚选手 庚名将 来自庚的 戊的 戊选手 戊小将 丁的弟子"
    ),
    "STeam": _words(
        f"{_TITLES} 丁领衔的 丁率领的 丁执教的 拥有丁的 缺少丁的 庚劲旅 己劲旅 三连胜的"
    ),
}
_STAND_INS = {"丁": "SPER", "戊": "STeam", "己": "SCOM", "庚": "SLOC"}
# A side that follows one of these has no description yet.
_BEFORE_SIDE = re.compile(f"(?:^|[,;]|{'|'.join(_BEATS + _LOSES + _DRAWS)})了?$")
_SHORT = 60  # characters


def vary(statements: list[Statement], chance: Random) -> list[Statement]:
    """One variant of each, which may be the sentence itself, and now and then a podium."""
    short = [one for one in statements if len(one.text) < _SHORT]
    variants = []
    for one in statements:
        for change, share in ((_reversed, 0.3), (_reranked, 0.3), (_unreal, 0.08)):
            one = change(one, chance) if len(one.results) == 1 and chance.random() < share else one
        one = _reworded(one, chance) if chance.random() < 0.5 else one
        one = _described(one, chance) if chance.random() < 0.25 else one
        if short and len(one.text) < _SHORT and chance.random() < 0.1:
            one = _joined(one, chance.choice(short), chance)
        variants.append(one)
        if chance.random() < 0.025:
            podium = _podium(chance)
            is_joined = short and chance.random() < 0.6
            variants.append(_joined(chance.choice(short), podium, chance) if is_joined else podium)
    return variants


def _found(one: Statement, words: list[str]) -> list[re.Match[str]]:
    """Outside names, and not single characters, which are mostly parts of other words."""
    pattern = "|".join(sorted((word for word in words if word[1:]), key=len, reverse=True))
    names = [(start, end) for start, end, label in one.entities if label != "SN"]
    found = re.finditer(pattern, one.text)
    return [w for w in found if not any(a < w.end() and w.start() < b for a, b in names)]


def _edited(one: Statement, start: int, end: int, new: str) -> Statement:
    growth = len(new) - (end - start)
    entities = [
        (a + growth * (a >= end), b + growth * (b >= end and b > start), label)
        for a, b, label in one.entities
    ]
    return one._replace(text=one.text[:start] + new + one.text[end:], entities=entities)


def _reworded(one: Statement, chance: Random) -> Statement:
    for synonyms in (_BEATS, _LOSES, _DRAWS, _OBTAINS):
        for word in reversed(_found(one, [word for word in synonyms if word not in _AMBIGUOUS])):
            if chance.random() < 0.6:
                one = _edited(one, *word.span(), chance.choice(synonyms))
    return one


def _reversed(one: Statement, chance: Random) -> Statement:
    """甲3比1战胜乙 becomes 甲1比3不敌乙."""
    (result,), verbs = one.results, _found(one, _BEATS + _LOSES)
    if len(verbs) != 1 or result.kind != "win" or _TELLING.search(one.text):
        return one
    one = _edited(one, *verbs[0].span(), chance.choice(_LOSES if verbs[0][0] in _BEATS else _BEATS))
    score = result.score is not None and SCORE.fullmatch(one.text, *one.entities[result.score][:2])
    if score:
        sign = one.text[score.end(1) : score.start(2)]
        one = _edited(one, *score.span(), score[2] + sign + score[1])
    return one._replace(results=[result._replace(sides=result.sides[::-1])])


def _reranked(one: Statement, chance: Random) -> Statement:
    (result,), ranks = one.results, _found(one, _words("冠军 亚军 季军 金牌 银牌 铜牌"))
    if len(ranks) != 1 or ranks[0][0] not in _RANKS.get(result.place or 0, ()):
        return one
    place = chance.choice(list(_RANKS))
    one = _edited(one, *ranks[0].span(), chance.choice(_RANKS[place]))
    return one._replace(results=[result._replace(place=place)])


def _unreal(one: Statement, chance: Random) -> Statement:
    """甲夺冠 becomes 甲有望夺冠, which states no result."""
    verbs = _found(one, [*_BEATS, *_OBTAINS, "夺冠"])
    if len(verbs) != 1 or one.results[0].score is not None:
        return one
    start = verbs[0].start()
    return _edited(one, start, start, chance.choice(_UNREAL))._replace(results=[])


def _described(one: Statement, chance: Random) -> Statement:
    """甲战胜乙 becomes 甲战胜丁领衔的乙, or 卫冕冠军甲战胜乙."""
    bare = [
        number
        for number, (start, _, label) in enumerate(one.entities)
        if label in _DESCRIPTIONS and _BEFORE_SIDE.search(one.text, 0, start)
    ]
    if not bare:
        return one
    number = chance.choice(bare)
    start, _, label = one.entities[number]
    words = chance.choice(_DESCRIPTIONS[label])
    names = [(k, k + 1, _STAND_INS[c]) for k, c in enumerate(words, start) if c in _STAND_INS]
    text, entities, results = _edited(one, start, start, words)
    results = [result.shifted(len(names), since=number) for result in results]
    return Statement(text, [*entities[:number], *names, *entities[number:]], results)


def _joined(one: Statement, other: Statement, chance: Random) -> Statement:
    """Two clauses, whose names have nothing to do with each other."""
    head = one.text.rstrip("。!?") + chance.choice(",;" if one.text[-1] == "。" else ",; ")
    entities = [(a + len(head), b + len(head), label) for a, b, label in other.entities]
    results = [result.shifted(len(one.entities)) for result in other.results]
    return Statement(head + other.text, [*one.entities, *entities], [*one.results, *results])


def _podium(chance: Random) -> Statement:
    """甲、乙分获冠亚军, in its many forms."""
    pick = chance.choice
    places = pick(list(_PODIUMS))
    prize = pick(["", "", "男子组", "女子组", "该项目", "本次比赛"]) + pick(_PODIUMS[places])
    text, ending = pick(
        [("", pick(_SHARES) + prize)] * 7
        + [(pick(["", "获得"]) + prize + pick(["分别是", "依次为", "分别为", ":"]), "")] * 2
        + [(prize + pick(["分别被", "分别由", "由"]), pick(["获得", "夺得"]))]
    )
    label = pick(["SPER", "SPER", "STeam"])
    origin = pick([None, None, "STeam", "SLOC"]) if label == "SPER" else None
    entities: list[Entity] = []
    results = []
    for turn, place in enumerate(places):
        text += pick("、和与") if place == places[-1] else "、" * bool(turn)
        if origin:
            entities.append((len(text), len(text) + 1, origin))
            text += "子丑寅"[turn] + pick(["", "的"] if origin == "STeam" else ["选手", "的"])
        results.append(Result("placing", ((len(entities),),), place=place))
        entities.append((len(text), len(text) + 1, label))
        text += "甲乙丙"[turn]
    return Statement(f"{text}{ending}。", entities, results)
