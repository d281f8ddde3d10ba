"""The evidence for which of its competitions an article is mainly about, if any."""

import math
import re
from collections.abc import Iterator

from ...chinese.dates.phrases import DAY_PHRASE
from .ranking import Features, bigrams, counted, neighbours, present
from .sports import SPORT_WORD
from .story import HELD, MEETING, Story, Stretch
from .subject import Mention, Subject, is_past

_TITLE_HOLDER = re.compile(
    r"(?:[男女混][子单双团])?[^\W\d]{0,3}?"
    r"(?:[冠亚季]军|得主|冠王|金牌|纪录|元老|老将|名将|选手|周期|场馆|遗产|之后|以来|后)"
)
_ELSEWHEN = re.compile(
    r"曾|此前|之前|去年|上届|上赛季|早在|当年|明年|备战|刚刚?结束|不久前|继(?!续)|(?<![来各])自(?![行由己])|"
    r"\d{4}年\d|后$|(?<![第\d十])[两二三四五六\d]届$"
)
_HAPPENS = re.compile(
    rf"{HELD}|决赛|[首次末\d一二三四五六七八九十]轮|(?:比赛|较量|争夺|对决)中|常规赛|小组赛|资格赛|比赛日"
)
_OTHER_TOPIC = re.compile(rf"{MEETING}|专访|访谈|大会|去世|逝世|产业|文旅|经济|印发|活动")
_RESULT = re.compile(
    r"夺冠|卫冕|折桂|封[王后]|(?<![运奥界])[冠亚]军|[金银铜]牌|[夺摘首\d][金银铜]|晋级|[八四\d]强|击败|不敌|"
    r"[战险大完连首]胜|逆转|\d[:比]\d|开赛|开跑|开战|落幕|收官|[开闭揭]幕|开启"
)
_UNDER_WAY = re.compile(
    "(?:正在(?:参加|进行|举[行办])|(?:[今昨当][天日晚]|[上下]午|\\d日晚?)(?:进行|举行|结束))的?$|开启$"
)
_THIS_EDITION = re.compile("[本此][届次站场]|正在")
_ENDS_AS_A_CONTEST = re.compile("赛|杯|[运奥冬青动]会|马拉松|[A-Z]")
_OF_A_BODY = re.compile(
    "官方|联盟|联?赛?办|公司|总裁|版权|俱乐部|球[队员星迷]|劲旅|豪门|历?史|生涯"
)
_AIMED_AT = re.compile("(?:无缘|冲击|直通|备战|进军|剑指|申办|迎接?|助力|晋级)$")
_TICKET = re.compile("的?(?:参赛|入场|直通)?(?:资格(?!赛)|门票|席位|名额|入场券|积分)")
_OPENING = 700  # characters
_LIST_JOINT = re.compile(r"[、和及与]|以及")


def subject_candidates(story: Story, subjects: list[Subject]) -> dict[Subject | None, Features]:
    """None stands for an article that is about none of them."""
    names = sorted(mention.span for subject in subjects for mention in subject.mentions)
    candidates: dict[Subject | None, Features] = {None: _story_features(story)}
    for subject in subjects:
        cues = [cue for m in subject.mentions for cue in _mention_cues(story, m, names)]
        if "plain" not in cues:
            cues += ["only background", *present(only_background_alone=story.is_headline)]
        share = len(subject.mentions) / len(names)
        candidates[subject] = counted([*cues, *_name_cues(story, subject)])
        if not story.is_headline:
            early = sum(mention.span.start < _OPENING for mention in subject.mentions)
            candidates[subject] |= {
                "share": share,
                "first": float(subject is subjects[0]),
                "early mentions": math.log1p(early),
                "doubt": min(story.doubt(mention.span) for mention in subject.mentions),
                "distance": math.log1p(_distance(story, subject) / 50),
            }
    return candidates


def _distance(story: Story, subject: Subject) -> int:
    """From the start of the body to its first mention there."""
    starts = [mention.span.start - story.body_start for mention in subject.mentions]
    return min((start for start in starts if start >= 0), default=_OPENING)


def _name_cues(story: Story, subject: Subject) -> list[str]:
    """Not the name's words: they would teach which competitions were past in one crawl."""
    name = subject.name
    years = [year for mention in subject.mentions for year in mention.name.years]
    # The Olympics are always somewhere ahead or behind, and are seldom the news.
    is_olympics = name.spelled in ("奥运", "奥运会") and not years
    return present(
        next_year=years and story.published and min(years) > story.published.year,
        this_year=story.published and story.published.year in years,
        this_edition=not story.is_headline and _THIS_EDITION.search(story.text, 0, _OPENING),
        edition=name.years or name.ordinal,
        of_a_sport=SPORT_WORD.search(name.spelled),
        vague=name.is_vague,
        guessed=all(mention.is_guessed for mention in subject.mentions),
        games=name.is_games and not story.is_headline,
        olympics=is_olympics,
        olympics_alone=is_olympics and story.is_headline,
        no_contest=not _ENDS_AS_A_CONTEST.search(name.spelled),
        qualifier=name.is_qualifier,
    )


def _mention_cues(story: Story, mention: Mention, names: list[Stretch]) -> Iterator[str]:
    """Background is told from news by its words: 奥运冠军, 曾在全运会, one of a list."""
    span, zone = mention.span, story.zone(mention.span.start)
    before, after = story.before(span), story.after(span)
    sentence = story.read(story.sentence(span.start))
    background = present(
        title_holder=_TITLE_HOLDER.match(after),
        another_time=_ELSEWHEN.search(before) or is_past(story, mention.name),
        listed=_is_listed(story, span, names),
        aimed_at=not mention.name.is_qualifier
        and (_AIMED_AT.search(before) or _TICKET.match(after)),
        of_a_body=_OF_A_BODY.match(after),
    )
    cues = background or [
        "plain",
        *present(
            takes_place=_takes_place(story, span, names),
            with_result=_RESULT.search(sentence),
            with_meeting=re.search(MEETING, sentence),
            on_a_day=zone != "alone" and DAY_PHRASE.search(sentence),
        ),
    ]
    for cue in cues:
        yield from (cue, f"{cue} {zone}")
    if zone != "rest":
        yield from neighbours(before, after)


def _is_listed(story: Story, span: Stretch, names: list[Stretch]) -> bool:
    gaps = (Stretch(min(span.end, other.end), max(span.start, other.start)) for other in names)
    return any(_LIST_JOINT.fullmatch(story.read(gap)) for gap in gaps if gap.end - gap.start < 3)


def _takes_place(story: Story, span: Stretch, names: list[Stretch]) -> bool:
    end = min(story.sentence(span.start).end, span.end + 60)
    # The 决赛 inside another competition's name says nothing about this one.
    verbs = (found.start() for found in _HAPPENS.finditer(story.text, span.end, end))
    is_told = any(not any(name.holds(verb) for name in names) for verb in verbs)
    return is_told or bool(_UNDER_WAY.search(story.before(span)))


def _story_features(story: Story) -> Features:
    """A report of play is about a competition. An interview, a comment or a forum seldom is."""
    title = story.title
    cues = present(
        none=True,
        headline_alone=story.is_headline,
        untitled=not title,
        title_result=_RESULT.search(title),
        title_topic=_OTHER_TOPIC.search(title),
        lead_topic=not story.is_headline and _OTHER_TOPIC.search(story.read(story.lead)),
    )
    if story.is_headline:
        return counted(cues) | bigrams("title", title)
    counts = {
        label: sum(span.start < _OPENING for span in story.spans(label))
        for label in ("SN", "SLevel", "STeam", "SPER", "SORG")
    }
    counts["sport words"] = len(SPORT_WORD.findall(story.text, 0, _OPENING))
    sizes = {name: math.log1p(count) for name, count in counts.items()}
    return (
        counted([*cues, *present(no_sport=not counts["sport words"])])
        | sizes
        | bigrams("title", title)
    )
