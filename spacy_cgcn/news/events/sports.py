"""The evidence for which sport an article is about."""

import math
import re
from collections import Counter

from .ranking import Features, Weights, best, bigrams
from .story import Story

# Each kind, with the words that point to it. How much they count is learned.
_WORDS = """
football: 足球 [男女国]足 足[协联坛总] [中英]超 [中西意德法]甲 中乙 [欧亚]冠 欧联 欧洲杯
football: 世俱杯 足协杯
football: 点球 任意球 门将 射门 破门 进球 越位 绿茵 [前中]场 皇马 巴萨 曼[联城] 拜仁 村超 梅西 C罗
basketball: 篮球 [男女]篮 篮[协联板坛下] W?[NC]BA 三分球? 罚球 扣篮 控卫 湖人 勇士 季后赛 村BA
volleyball: 排球 [男女沙]排 排[协联超] 拦网 扣球 二传 主攻手
tennis: 网球 [澳法美温中]网(?![友民络]) ATP WTA 抢七 破发
table_tennis: 乒乓球? [国世]乒 乒[联协超坛] WTT
badminton: 羽毛?球 国羽 羽[联协坛] [汤尤苏]杯
cue: 台球 斯诺克 九球 单杆 英锦赛
golf: 高尔夫 高球 中高协 小鸟球 标准杆 L?PGA 柏忌
athletics: 田径 田[协联] 竞走 跳[高远] 铅球 标枪 铁饼 链球 跨栏 米栏 短跑 百米 钻石联赛
road_running: 马拉松 [半全]马 路跑 越野[跑赛] 跑[者友] 长跑 健康跑
aquatics: [游蛙蝶仰蹼冬]泳 自由泳 混合泳 泳[联坛池协] 跳水 跳[台板](?!滑) 水球 花游
winter: 冬[奥运残] 滑[雪冰联] 速滑 花滑 短道 冰[壶球雪上] 雪[车橇联上] 单板 大跳台 冬季两项 U型
gymnastics: 体操 蹦床 平衡木 高低杠 [单双]杠 吊环 鞍马 跳马
combat: 拳[击王手] 摔跤 柔[道术] 跆拳道 空手道 散打 武术 太极 搏击 格斗 泰拳 击剑 [花佩重]剑 UFC
cycling: 自行车 骑行 环法 单车 山地车 小轮车
motor: 赛车 汽[车联] 摩托车 拉力赛 车手 F1 方程式 卡丁车 排位赛
boats: 帆[船板联] 赛艇 [皮划]艇 龙舟 桨板 摩托艇 船队
board: [围象]棋 棋[手院王士圣牌] 桥牌 [九八]段 智力运动
esports: 电竞 电子竞技 英雄联盟 王者荣耀 战队 [LK]PL DOTA
other: [棒垒手壁门]球 曲棍球 橄榄球 保龄球 匹克球 举重 射[击箭] [手步]枪 马术 赛马 骑[师手] 攀[岩冰]
other: 登山 铁人三项 现代五项 冲浪 滑板 轮滑 霹雳舞 街舞 钓鱼 跳伞 滑翔伞 健美 定向 飞[盘镖] 跳绳
multi: [奥亚全大世青省残]运会? 学青会 运动会 奥林匹克 代表团 [开闭]幕式 奖牌榜 火炬
general: 体育 健身 户外运动 体[教卫]融合 体校 运动员
"""
_PATTERNS: dict[str, list[str]] = {}
for _kind, _words in (line.split(":") for line in _WORDS.strip().splitlines()):
    _PATTERNS.setdefault(_kind, []).extend(_words.split())

# Of the kinds that tell a place's teams apart.
CHINESE_NAMES = {
    "football": "足球", "basketball": "篮球", "volleyball": "排球", "tennis": "网球",
    "table_tennis": "乒乓球", "badminton": "羽毛球", "cue": "台球", "golf": "高尔夫",
    "athletics": "田径", "road_running": "路跑", "aquatics": "游泳跳水", "winter": "冰雪",
    "gymnastics": "体操", "combat": "搏击", "cycling": "自行车", "motor": "赛车", "boats": "船艇",
    "board": "棋牌", "esports": "电竞",
}  # fmt: skip
SPORT_WORD = re.compile("|".join(word for words in _PATTERNS.values() for word in words))

_BY_KIND = {kind: re.compile("|".join(words)) for kind, words in _PATTERNS.items()}
_OPENING = 1000  # characters
_UNSPECIFIC = ("multi", "general")


def find_sport(story: Story, weights: Weights) -> str | None:
    return best(sport_candidates(story), weights["sport"])


def sport_candidates(story: Story) -> dict[str | None, Features]:
    """The kinds whose words occur. None stands for no sport, or none that the text shows."""
    found = {
        kind: list(words.finditer(story.text, 0, _OPENING)) for kind, words in _BY_KIND.items()
    }
    specific = sum(len(words) for kind, words in found.items() if kind not in _UNSPECIFIC)
    entities = {
        f"none {label}": math.log1p(sum(span.start < _OPENING for span in story.spans(label)))
        for label in ("SN", "SLevel", "STeam", "SPER", "SCOM")
    }
    candidates: dict[str | None, Features] = {
        None: {"headline alone": 1.0} if story.is_headline else {"none": 1.0} | entities
    }
    competitions = story.spans("SCOM")
    candidates[None] |= bigrams("title", story.title)
    for kind, words in found.items():
        if not words:
            continue
        counts = Counter(story.zone(word.start()) for word in words)
        counts["all"], counts["distinct"] = len(words), len({word[0] for word in words})
        counts["in a name"] = sum(any(c.holds(w.start()) for c in competitions) for w in words)
        shared = {name: math.log1p(count) for name, count in counts.items()}
        if kind in _UNSPECIFIC:  # These yield to one sport that dominates.
            rivals = [len(w) for k, w in found.items() if k not in _UNSPECIFIC]
            shared = {f"{kind} {name}": value for name, value in shared.items()}
            shared[f"{kind} rival"] = math.log1p(max(rivals))
        else:
            shared["share"] = len(words) / specific
        candidates[kind] = shared | {kind: 1.0} | {f"word {word[0]}": 1.0 for word in words}
    return candidates
