import pytest

from spacy_cgcn.news.events.ranking import built_in_weights
from spacy_cgcn.news.events.sports import find_sport
from spacy_cgcn.news.events.story import Story


@pytest.mark.parametrize(
    ("title", "body", "sport"),
    [
        ("亚运会羽毛球女单落幕", "国羽选手在羽毛球女单决赛中获胜，代表团再添一金。", "badminton"),
        ("男篮险胜", "中国男篮凭借最后一记三分球获胜，全队抢下40个篮板。", "basketball"),
        ("斯诺克名将单杆破百", "", "cue"),
        ("茶艺大赛落幕", "两百名茶艺师同台比拼，现场茶香四溢。", None),
    ],
)
def test_the_sport_of_an_article(title, body, sport):
    story = Story(title, f"{title}\n{body}".strip(), [], None)
    assert find_sport(story, built_in_weights()) == sport
