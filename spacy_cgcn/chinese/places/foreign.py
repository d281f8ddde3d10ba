"""Names of places outside China: Unicode's CLDR through Babel, and what sports pages add."""

from functools import cache

from babel import Locale
from babel.core import get_global

_CHINA = {"CN", "HK", "MO", "TW"}

# CLDR has the countries and one city for each time zone. These are everyday short forms, and
# the other regions and cities that regularly hold international competitions.
_MORE = """
印尼 沙特 阿联酋 澳洲 刚果 波黑 孟加拉 乌兹别克 吉尔吉斯 英格兰 苏格兰 威尔士 北爱尔兰 捷克
大阪 横滨 名古屋 札幌 福冈 京都 神户 长野 埼玉 广岛 千叶 熊本 冲绳 北海道 铃鹿 仙台
釜山 仁川 光州 平昌 江陵 大邱 水原 蔚山 济州 江原道 浦项 木浦
河内 岘港 清迈 芭提雅 普吉 华欣 武里南 巴厘岛 雪邦 槟城 新德里 孟买 金奈 班加罗尔 海得拉巴
多哈 阿布扎比 沙迦 吉达 麦纳麦 安曼 阿斯塔纳 努尔苏丹 撒马尔罕 安卡拉 安塔利亚 特拉维夫
曼彻斯特 利物浦 伯明翰 谢菲尔德 格拉斯哥 爱丁堡 加的夫 莱斯特 约克 温布尔登 温布利 诺丁汉 纽卡斯尔
考文垂 南安普顿 伊斯特本 银石 贝尔法斯特 巴塞罗那 瓦伦西亚 巴伦西亚 塞维利亚 毕尔巴鄂 马拉加
米兰 都灵 那不勒斯 佛罗伦萨 威尼斯 蒙扎 博洛尼亚 慕尼黑 法兰克福 汉堡 斯图加特 多特蒙德 科隆
杜塞尔多夫 莱比锡 德累斯顿 米尔海姆 里昂 马赛 尼斯 里尔 蒙彼利埃 波尔多 戛纳 奥尔良 罗兰加洛斯
蒙特卡洛 日内瓦 洛桑 巴塞尔 伯尔尼 卢塞恩 圣莫里茨 鹿特丹 海牙 海伦芬 安特卫普 波尔图 萨尔茨堡
因斯布鲁克 欧登塞 哥德堡 克拉科夫 圣彼得堡 索契 喀山 华盛顿 波士顿 旧金山 迈阿密 西雅图 休斯敦
休斯顿 达拉斯 费城 亚特兰大 奥兰多 拉斯维加斯 盐湖城 尤金 辛辛那提 印第安维尔斯 菲尼克斯 孟菲斯
密尔沃基 克利夫兰 萨克拉门托 波特兰 圣安东尼奥 新奥尔良 布鲁克林 奥斯汀 奥古斯塔 夏威夷 加州
加利福尼亚 佛罗里达 得克萨斯 蒙特利尔 渥太华 卡尔加里 魁北克 瓜达拉哈拉 里约 里约热内卢 巴西利亚
堪培拉 黄金海岸 珀斯 惠灵顿 德班 开普敦 拉巴特 马拉喀什
"""


@cache
def chinese_names() -> frozenset[str]:
    locale = Locale("zh", script="Hans")
    zone_countries = get_global("zone_territories")
    cities = [
        zone.get("city", "")
        for key, zone in locale.time_zones.items()
        if zone_countries.get(key, "CN") not in _CHINA
    ]
    names = (*_countries(locale), *cities, *_MORE.split())
    return frozenset(name for name in names if len(name) > 1)


@cache
def english_names() -> frozenset[str]:
    return frozenset({*_countries(Locale("en")), "USA", "US", "UK", "Korea"})


def _countries(locale: Locale) -> list[str]:
    # Three-digit codes are continents; ZZ and the private codes are "unknown" and the like.
    return [
        name
        for code, name in locale.territories.items()
        if code.isalpha() and code not in _CHINA | {"ZZ", "XA", "XB", "QO", "UN", "EZ", "EU"}
    ]
