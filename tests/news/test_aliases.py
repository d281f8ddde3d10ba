import pytest

from spacy_cgcn.news.aliases import Aliases, as_squad


def names(*articles, label="STeam"):
    """Each article is a sport and its entities' texts."""
    tagged = [([{"label": label, "text": t} for t in texts], sport) for sport, *texts in articles]
    aliases = Aliases()
    for article in tagged:
        aliases.add(*article)
    return [ent["name"] for article in tagged for ent in aliases.named(*article)]


@pytest.mark.parametrize(
    ("sport", "spellings", "name"),
    [
        ("basketball", ["湖人", "湖人队", "洛杉矶湖人隊"], "湖人"),
        ("football", ["国足", "中国男足", "中国男子足球队"], "中国男足"),
        ("table_tennis", ["国乒", "中国队", "中国乒乓球队"], "中国队(乒乓球)"),
    ],
)
def test_a_team_has_one_name_across_articles(sport, spellings, name):
    assert set(names(*([sport, spelling] for spelling in spellings))) == {name}


def test_a_country_has_a_team_in_each_sport():
    found = names(["volleyball", "中国队", "中国女排"], ["badminton", "中国"], [None, "中国队"])
    assert found == ["中国女排", "中国女排", "中国队(羽毛球)", "中国队"]


def test_a_surname_stands_for_a_person_only_if_no_other_has_it():
    people = ["甲乙·丙丁", "丙丁", "戊己·庚辛", "壬癸·庚辛", "庚辛"]
    assert names(["tennis", *people], label="SPER") == ["丙丁", "丙丁", *people[2:]]


def test_a_squads_opponent_is_of_the_same_kind():
    assert as_squad("越南队(排球)", ["中国女排"]) == "越南女排"
    assert as_squad("越南队(排球)", ["泰国队(排球)"]) == "越南队(排球)"
