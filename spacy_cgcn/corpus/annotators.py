"""One sentence for each text, where an export has a copy of it for each annotator."""

from collections import defaultdict

from .corpus import Corpus
from .reader_state import Options, Reading
from .sentence import Sentence


def merge_annotators(corpus: Corpus, options: Options) -> None:
    copies: dict[tuple[str, str], list[int]] = defaultdict(list)
    for at, sentence in enumerate(corpus):
        if sentence.task:
            copies[sentence.task.id, sentence.text].append(at)
    merged: list[Sentence | None] = list(corpus)
    readings: dict[object, Reading] = {}
    for places in (places for places in copies.values() if len(places) > 1):
        versions = [corpus[at] for at in places]
        for at in places:
            merged[at] = None
        merged[places[0]] = _agreed(versions, readings, options)
    if count := sum(len(places) > 1 for places in copies.values()):
        corpus[:] = filter(None, merged)
        corpus.notes.append(f"texts exported for several annotators read once: {count:,}")
        corpus.notes += [note for reading in readings.values() for note in reading.describe_notes()]


def _agreed(
    versions: list[Sentence], readings: dict[object, Reading], options: Options
) -> Sentence | None:
    # An empty list in doccano is no judgement: each member's file has every text.
    judged = [v for v in versions if v.spans or v.unknown or not (v.task and v.task.lists_unseen)]
    *earlier, last = judged or versions
    rival = next((version for version in earlier if version != last), None)
    if not (rival and rival.task and last.task):
        return last
    reading = readings.setdefault(last.task.path, Reading(last.task.path, options))
    with reading.sentence():
        problem = f"the entities disagree with those in {rival.task.path}, line {rival.task.line}"
        reading.repair(problem, last.task.line, done="disagreements settled by the last annotation")
        return last
    return None
