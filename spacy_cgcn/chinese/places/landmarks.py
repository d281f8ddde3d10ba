"""Well-known arenas, resorts, lakes and towns that stand for their city in a competition's name.

The administrative tables stop at the district, but races are often named for the scenery.
"""

# Each entry is a name from the tables, then the landmarks that lie wholly inside it.
_LANDMARKS = """
北京: 鸟巢 水立方 冰丝带 国家体育场 国家体育馆 国家游泳中心 国家速滑馆 国家网球中心 首都体育馆
北京: 首钢滑雪大跳台 首钢大跳台 雪飞天
北京: 首钢园 五棵松 奥林匹克森林公园 天安门 八达岭 慕田峪 雁栖湖 亦庄 中关村
天津: 团泊湖 盘山风景区; 张家口: 云顶滑雪公园 雪如意; 秦皇岛: 阿那亚; 承德: 塞罕坝 金山岭
保定: 白洋淀; 临汾: 壶口; 吕梁: 碛口; 呼和浩特: 敕勒川; 鄂尔多斯: 库布其; 阿拉善盟: 腾格里
大连: 金石滩 梭鱼湾; 吉林省: 长白山; 吉林市: 北大湖 松花湖; 长春: 净月潭; 松原: 查干湖
哈尔滨: 亚布力; 牡丹江: 镜泊湖; 上海: 陆家嘴 佘山 滴水湖 旗忠 外滩
南京: 玄武湖 紫金山; 苏州: 金鸡湖 阳澄湖 周庄; 常州: 天目湖 长荡湖; 扬州: 瘦西湖
杭州: 千岛湖 湘湖 良渚 大莲花 小莲花 黄龙体育中心; 宁波: 东钱湖; 嘉兴: 乌镇 西塘; 湖州: 莫干山
金华: 横店; 温州: 雁荡山 楠溪江; 舟山: 普陀山 朱家尖; 池州: 九华山; 安庆: 天柱山; 黄山市: 宏村
厦门: 鼓浪屿; 莆田: 湄洲岛; 上饶: 三清山; 鹰潭: 龙虎山; 萍乡: 武功山
泰安: 泰山景区; 郑州: 少林寺 嵩山; 焦作: 云台山 陈家沟; 武汉: 光谷 汉口; 十堰: 武当山
长沙: 橘子洲 贺龙体育; 广州: 二沙岛; 东莞: 虎门 松山湖; 深圳: 前海 大梅沙; 韶关: 丹霞山
桂林: 漓江; 北海: 涠洲岛; 贺州: 黄姚; 琼海: 博鳌; 三亚: 亚龙湾; 万宁: 日月湾
成都: 青城山 东安湖 凤凰山体育; 阿坝: 四姑娘山; 宜宾: 蜀南竹海; 黔西南: 万峰林; 安顺: 黄果树
铜仁: 梵净山; 昆明: 滇池 海埂; 大理州: 洱海; 玉溪: 抚仙湖; 丽江: 玉龙雪山; 拉萨: 布达拉宫
咸阳: 杨凌; 青海省: 青海湖 多巴; 博尔塔拉: 赛里木湖; 阿勒泰地区: 喀纳斯 可可托海; 伊犁: 那拉提
"""


def landmarks() -> dict[str, str]:
    """Each landmark, with the name of the unit that it lies in."""
    entries = (entry.split(":") for entry in _LANDMARKS.strip().replace("\n", ";").split(";"))
    return {name: unit.strip() for unit, names in entries for name in names.split()}
