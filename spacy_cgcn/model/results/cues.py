"""The words with which sports news states a result, in folded text.

They only tell the network what kind of word a character stands in, and which words may state a
result. Whether one does, and about whom, is learned.
"""

import re
from collections.abc import Iterator

from ...chinese.numerals import NUMERAL, whole_number

# Saved weights index their table by this order: a change of the kinds needs a new architecture.
_WORDS = """
beats: 战胜 击败 打败 [大完险小力狂连再首苦巧逆速轻横]胜 力[克挫擒压斩] 轻[取擒] 横扫 淘汰 逆转 绝杀
beats: 双杀
beats: 击[退溃沉落垮] 挫败 掀翻 [狂血]?[屠虐] 血洗 [狂大]?扫 零封 完爆 碾压 吊打 送走 干掉 斩落 挑落
beats: 复仇 翻盘 反杀
beats: 痛[击宰揍] 打爆 拿下 攻[克陷] 爆冷 赛季首胜 击杀 险过 终结 灭 擒 克 胜过? 赢[了过]? 斩 KO
beats: 大破 斩杀 射落 点杀 撞翻
loses: 不敌 [惜惨完憾再告大小连]?负于? 输[给了]? [惜惨完大]?败[给于]? 不及 遭逆转 倒在 栽在
won: 获胜 取胜 赢[球下得] 胜出 胜利 告捷 开门红 旗开得胜 过关 奏凯 [全拿取][取下]?[3三]分 笑到最后
lost: 失利 落败 告负 输[球掉] 败北 败下阵 [首败]败 败仗 败绩 折戟 饮恨 崩盘 吞下? 翻车 失守 开门黑
draws: 战平 [逼绝打踢闷互憾险]平 握手言和 言和 平局 [战弈下]和 和棋 互交白卷 平分秋色 平
advances: 晋级 挺进 [闯杀打跻][进入身] 出线 会师 进
exits: 出局 止步 无缘 [一首]轮游 被挡在 告别 痛失 错失 丢
meets: 对[阵垒决战手抗] 迎[战来] 面对 挑战 遭遇 交[手锋战] 激战 大战 过招 [Vv][Ss] 做客 作客 对
by: 被 遭到? 惨遭
brings: 送给? 让 令 使得?
helps: 帮助 助力? 率[领队]? 带[领队] 代表 随 携手 联手 搭档 领衔
obtains: [获夺摘取斩收赢][得获] [拿摘夺][下到取] 捧[得起回走] 包揽 [勇力首再连]?[夺摘获揽] 蝉联 屈居
obtains: [名位排][列居] 加冕 收入
respectively: 分[获列别居] 依次 各
unreal: 将 若 如果 假如 一旦 只要 即使 即便 有望 能否 是否 希望 期待 渴望 力[争求] 争[取夺]?
unreal: 冲[击刺]? 目标 欲 盼
unreal: 想要? 必须 可能 或 能够? 会 要 预测 前瞻 热门 机会 险些 差点 几乎 剑指 志在 瞄准 \\?
unreal: 明[天日晚] 下一?[轮场]
negation: 未能? 没[有能]? 无法 不[能会]? 难
part: [首次末上下半][节盘局] 第[一二三四五六七\\d]+[节盘局] [上下]?半场 决胜[盘局] 加时 抢七
part: 开[局场] 一度 分钟
leads: 领先 落后 [扳追]平 反超 改写 扩大 扳回 比分 战成 打出
final: 最终 最后 全场 终场 总比分 大比分 结果 结束 锁定 定格
streak: [\\d两二三四五六七八九十]+(?:连[胜败负平杀]|[胜负平败战])|连[胜败]
ranking: 排名 积分榜? 小组 世界 种子 榜 暂[列居]
ground: 主场 客场
earlier: 曾经? 此前 之前 上一?[轮场届] 刚刚? 已经?
player: 选手 名将 小将 老将 组合 得主 球员 运动员 棋手
tally: [\\d两二三四五六七八九十]+[枚块次度个座届] [\\d两二三四五六七八九十]+[金银铜冠]
joins: [、和与及/&]
pause: [-,;:!()\\s]
of: 的
"""
_PATTERNS: dict[str, list[str]] = {}
for _kind, _words in (line.split(":", 1) for line in _WORDS.strip().splitlines()):
    _PATTERNS.setdefault(_kind, []).extend(_words.split())
_CUES = {kind: re.compile("|".join(words)) for kind, words in _PATTERNS.items()}

KINDS = ("other", *_CUES, "first", "second", "third", "lower")
# Those that can state how a match ended.
OUTCOMES = ("beats", "loses", "won", "lost", "draws", "advances", "exits", "streak")

_RANK = rf"(?:\d{{1,3}}|{NUMERAL})"
_PLACES = {
    "冠(?!名)|金(?![州华球靴腰融额])|折桂|问鼎|登顶|封[王后]|称[王雄霸]|捧杯|[夺摘]魁|卫冕|加冕|头[名筹]|首位|一等奖|榜首|魁首|"
    "最高领奖台|奖杯|状元": (1,),
    "亚军|(?<=冠)亚|(?<=冠、)亚|亚(?=、?季)|银|次席|榜眼": (2,),
    "季军|铜|探花": (3,),
    "前(?:两|二|2)[名位]?": (1, 2),
    "前(?:三|3)[名位甲]?|三甲": (1, 2, 3),
}
_NUMBERED = re.compile(
    rf"(?<!至)第({_RANK}(?:[、和]{_RANK})*)(?![\d届次轮节局盘场分座枚个站天阶度年号球冠金洞圈棒跳])|"
    r"(?<![前\d十])([一二三四五六七八](?:、?[二三四五六七八])+)[名位]"
)
_RANGE = re.compile(rf"(?<!至)第({_RANK})名?至第?({_RANK})[名位]")


def find_cues(text: str) -> list[tuple[int, int, str]]:
    """Start, end and kind, none overlapping another. The longer word wins."""
    found = [(*word.span(), kind) for kind, words in _CUES.items() for word in words.finditer(text)]
    taken: set[int] = set()
    cues = []
    for start, end, kind in sorted(found, key=lambda cue: cue[0] - cue[1]):
        if taken.isdisjoint(range(start, end)):
            taken.update(range(start, end))
            cues.append((start, end, kind))
    return sorted(cues)


def find_ranks(text: str) -> Iterator[tuple[int, int]]:
    """The offset of each word for a place, and the place. 前三名 is three of them."""
    for words, places in _PLACES.items():
        yield from ((word.start(), place) for word in re.finditer(words, text) for place in places)
    for run in _NUMBERED.finditer(text):
        group = run.lastindex or 0
        for number in re.finditer(_RANK if group == 1 else r"\w", run[group]):
            if place := whole_number(number[0]):
                yield run.start(group) + number.start(), place
    for run in _RANGE.finditer(text):
        first, last = (whole_number(number) or 0 for number in run.groups())
        yield from ((run.end(1), place) for place in range(first + 1, min(last, first + 8) + 1))
