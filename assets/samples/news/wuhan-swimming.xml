<?xml version="1.0" encoding="utf-8"?>
<doc>
  <url>https://sports.example.com/2025/05-18/301.html</url>
  <title>全国游泳冠军赛：谈亦舟200米自由泳摘金</title>
  <datetime>2025-05-18 22:10:00</datetime>
  <body>2025年全国游泳冠军赛18日在武汉体育中心游泳馆继续进行。男子200米自由泳决赛中，浙江队的谈亦舟以1分45秒90获得金牌，广东队的麦景行获得银牌。
谈亦舟说，前半程他有意留了力，最后五十米的冲刺达到了训练中的水平。</body>
</doc>
