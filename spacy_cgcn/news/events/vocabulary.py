"""What the rules know about the names of competitions."""


def _pairs(table: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in table.split())


_SPORTS = """
足球 篮球 排球 网球 乒乓球 羽毛球 手球 棒球 垒球 冰球 水球 壁球 门球 曲棍球 橄榄球 保龄球 匹克球
台球 斯诺克 高尔夫 气排球 沙滩排球 三人篮球 田径 竞走 马拉松 越野跑 游泳 跳水 花样游泳 冬泳 蹼泳
体操 艺术体操 蹦床 举重 摔跤 柔道 跆拳道 空手道 拳击 散打 武术 太极拳 击剑 射击 射箭 马术 自行车
铁人三项 现代五项 赛艇 皮划艇 帆船 帆板 冲浪 桨板 龙舟 摩托艇 攀岩 攀冰 滑板 轮滑 霹雳舞 街舞
速度滑冰 短道速滑 花样滑冰 冰壶 滑雪 雪车 雪橇 冬季两项 围棋 象棋 国际象棋 桥牌 汽车 摩托车 电竞
钓鱼 跳伞 滑翔伞 健美 定向 飞盘
"""
SPORTS = _SPORTS.split()

# Short forms that stand for one thing wherever they occur.
ABBREVIATIONS = _pairs("""
世锦赛=世界锦标赛 亚锦赛=亚洲锦标赛 欧锦赛=欧洲锦标赛 全锦赛=全国锦标赛 英锦赛=英国锦标赛
世青赛=世界青年锦标赛 世巡赛=世界巡回赛 世乒赛=世界乒乓球锦标赛 世预赛=世界杯预选赛
奥预赛=奥运会预选赛 外围赛=预选赛 区预赛=区预选赛
奥林匹克运动会=奥运会 夏季奥运会=奥运会 冬季奥林匹克运动会=冬奥会
冬季奥运会=冬奥会 亚洲运动会=亚运会 亚洲冬季运动会=亚冬会 亚洲残疾人运动会=亚残运会
全国运动会=全运会 全国冬季运动会=冬运会 世界大学生夏季运动会=大运会 世界大学生运动会=大运会
世界运动会=世运会 全国学生青年运动会=学青会 学生青年运动会=学青会 全国学青会=学青会
十四冬=第14届冬运会 十四运=第14届全运会 十五运=第15届全运会
中超=中国足球超级联赛 中甲=中国足球甲级联赛 中乙=中国足球乙级联赛 亚冠=亚洲冠军联赛
欧冠=欧洲冠军联赛 英超=英格兰足球超级联赛 西甲=西班牙足球甲级联赛 意甲=意大利足球甲级联赛
德甲=德国足球甲级联赛 法甲=法国足球甲级联赛 排超=中国排球超级联赛 乒超=中国乒乓球超级联赛
WCBA=中国女子篮球联赛 CBA=中国男子篮球职业联赛 美职篮=NBA
中网=中国网球公开赛 澳网=澳大利亚网球公开赛 法网=法国网球公开赛 美网=美国网球公开赛
温网=温布尔登网球锦标赛 男足=男子足球 女足=女子足球 男篮=男子篮球 女篮=女子篮球 男排=男子排球
女排=女子排球 花滑=花样滑冰 短道速滑=短道速滑 速滑=速度滑冰 混团=混合团体 半马=半程马拉松
""")

# Two names that differ in one of these are never the same competition.
MARKERS = r"残|冬|青|少年|学生|预选|资格|选拔|半程|女|U\d\d|甲级|乙级|业余|总决"

# Where a league or tournament is played, if its name does not say.
ABROAD = (
    r"NBA|NFL|MLB|NHL|欧洲|欧联|欧国联|欧罗巴|美洲|非洲|全英|环法|超级碗|解放者杯|国王杯|足总杯"
)

# Cities whose names are also words, or the names of parks and halls all over the country.
ORDINARY_WORDS = {"东方", "来宾", "白银", "安康", "阿里", "朝阳", "中山", "天门", "大同"}

# Characters that mostly spell foreign names.
TRANSLITERATED = "[斯尔克德姆尼拉特格夫茨兹堡维诺萨]"

# What headlines call a host city: 申城再续奇缘, and after 在, as in 在京落幕.
NICKNAMES = _pairs("""
申城=上海 沪上=上海 京城=北京 津门=天津 羊城=广州 鹏城=深圳 蓉城=成都 榕城=福州 鹭岛=厦门 泉城=济南
冰城=哈尔滨 星城=长沙 椰城=海口 杭城=杭州 甬城=宁波 邕城=南宁
在京=北京 在沪=上海 在津=天津 在渝=重庆 在穗=广州 在蓉=成都 在榕=福州 在厦=厦门 在杭=杭州 在汉=武汉
在甬=宁波 在邕=南宁 在琼=海南 在港=香港
""")
