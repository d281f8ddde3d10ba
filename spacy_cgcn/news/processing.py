"""`cgcn news` as a function: read, deduplicate, screen, extract, merge, report."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from ..errors import InputError
from ..io.console import progress
from ..io.tables import write_csv
from ..workers import Pool, locate, open_pool, unload
from .aliases import Aliases
from .article import Article, Skipped
from .competitions.listing import COLUMNS, names_of, rows
from .competitions.matching import Report
from .competitions.merging import merge
from .duplicates import Copies
from .folder import Spool, drafted, json_line
from .jobs import Analyser, Analysis, batches, read_batch
from .reading.checks import Checks
from .reading.crawl import Piece, Unparsed, checked_paths, read_pieces
from .reading.fields import Layout
from .results import ledger
from .screen import THRESHOLD


@dataclass
class Summary:
    """The counts of a run. `read` is `duplicates + screened_out + kept`."""

    read: int = 0
    skipped: int = 0
    duplicates: int = 0
    screened_out: int = 0
    kept: int = 0
    with_event: int = 0
    events: int = 0
    results: int = 0
    warnings: list[str] = field(default_factory=list)


def process_news(
    inputs: Iterable[str | Path] | str | Path,
    output: str | Path,
    *,
    layout: Layout | None = None,
    model: str | Path | None = None,
    screen: str | Path | None = None,
    keep: Sequence[str] = ("sports",),
    threshold: float = THRESHOLD,
    gpu_id: int = -1,
    workers: int = 1,
    scheduler: str | None = None,
    report: bool = True,
    **report_options: Any,
) -> Summary:
    """Write articles.jsonl, events.csv, results.csv, skipped.csv and the report into `output`.

    `report_options` go to `write_news_report`; the other keywords are the command's flags.
    """
    paths, folder, layout = checked_paths(inputs), Path(output), layout or Layout()
    if not 0 <= threshold <= 1:
        raise InputError(f"--threshold is {threshold}; give a number from 0 to 1")
    classes = (keep,) if isinstance(keep, str) else tuple(keep)
    analyser = Analyser(locate(model), locate(screen), classes, threshold, gpu_id)
    with (
        drafted(folder, paths, [report_options.get("boundaries")], report=report) as draft,
        TemporaryFile(dir=draft) as article_file,
        TemporaryFile(dir=draft) as analysis_file,
    ):
        run = _Run(Spool(article_file), Spool(analysis_file))
        with open_pool(workers=workers, scheduler=scheduler) as pool:
            list(pool.map(analyser, [[]]))  # A wrong model is reported before the long reading.
            run.read(pool, read_pieces(paths, layout, folder), layout)
            run.analyse(pool, analyser)
        run.write(draft)
        if report:
            from ..report import write_news_report

            unload()  # Or the models and the charts together would set the peak of memory.
            write_news_report(draft, **report_options)
        elif (folder / "report.html").exists():
            run.summary.warnings.append("report.html is still that of an earlier run")
    return run.summary


class _Run:
    """Texts and entities wait on disk. Memory holds about 2 kB for each article."""

    def __init__(self, articles: Spool[Article], analyses: Spool[Analysis]) -> None:
        self.summary = Summary()
        self._articles, self._analyses = articles, analyses
        self._skipped: list[Skipped] = []
        self._sources: list[str] = []
        self._published: list[str | None] = []
        self._originals: list[int] = []
        self._reprints: Counter[int] = Counter()
        self._scores: dict[int, float] = {}
        self._reports: dict[int, Report] = {}
        self._aliases = Aliases()

    def read(self, pool: Pool, pieces: Iterator[Piece], layout: Layout) -> None:
        copies, checks, seen = Copies(), Checks(layout), Counter[str]()
        results = pool.map(partial(read_batch, layout), batches(pieces, _size))
        for item in progress(chain.from_iterable(results), "Reading", unit="articles"):
            if isinstance(item, Skipped):
                self._skipped.append(item)
                continue
            article, fingerprint = item
            seen[article.source] += 1
            if seen[article.source] > 1:  # An archive can hold two files of one name.
                article = article._replace(source=f"{article.source} ({seen[article.source]})")
            checks.add(article)
            copies.add(fingerprint, article.published)
            self._articles.append(article)
            self._sources.append(article.source)
            self._published.append(article.published)
        self.summary.warnings += checks.conclude(self._skipped)
        self._originals = copies.originals()
        self._reprints = copies.reprints(self._originals)

    def analyse(self, pool: Pool, analyser: Analyser) -> None:
        numbers = [n for n, first in enumerate(self._originals) if first == n]
        distinct = (a for n, a in enumerate(self._articles) if self._originals[n] == n)
        results = chain.from_iterable(pool.map(analyser, batches(distinct, _size)))
        shown = progress(results, "Screening and tagging", unit="articles", total=len(numbers))
        for number, analysis in zip(numbers, shown, strict=True):
            self._scores[number] = analysis.score
            self._analyses.append(analysis)
            self.summary.kept += analysis.ents is not None
            self._aliases.add(analysis.ents or [], analysis.sport)
            if analysis.event:
                published, reprints = self._published[number], self._reprints[number]
                self._reports[number] = Report(analysis.event, published, reprints, analysis.sport)

    def write(self, folder: Path) -> None:
        numbers, reports = list(self._reports), list(self._reports.values())
        groups = merge(reports)
        ids = {numbers[n]: event_id for event_id, group in enumerate(groups, 1) for n in group}
        events = {k: names_of([reports[n].event for n in g]) for k, g in enumerate(groups, 1)}
        claims = [
            ledger.Claim.of(stated, record)
            for record in self._records(ids, with_results=True)
            for stated in record["results"]
        ]
        entries = ledger.gather(claims, events)
        with (folder / "articles.jsonl").open("wb") as file:
            file.writelines(map(json_line, _with_results(self._records(ids), claims)))
        write_csv(folder / "events.csv", COLUMNS, rows(reports, groups))
        write_csv(folder / "results.csv", ledger.COLUMNS, ledger.rows(entries, events))
        write_csv(folder / "skipped.csv", Skipped._fields, self._skipped)
        counts = self.summary
        counts.read, counts.skipped = len(self._sources), len(self._skipped)
        counts.duplicates = len(self._sources) - len(self._scores)
        counts.screened_out = len(self._scores) - counts.kept
        counts.with_event, counts.events = len(reports), len(groups)
        counts.results = len(entries)

    def _records(
        self, event_ids: Mapping[int, int], *, with_results: bool = False
    ) -> Iterator[dict[str, Any]]:
        analyses = iter(self._analyses)
        for number, article in enumerate(self._articles):
            first = self._originals[number]
            _, ents, event, sport, results = next(analyses) if first == number else Analysis(0)
            if with_results and not results:
                continue
            yield {
                "source": article.source,
                "url": article.url,
                "title": article.title,
                "published": article.published,
                "duplicate_of": None if first == number else self._sources[first],
                "reprints": self._reprints[number],
                "sports": self._scores[first],
                "kept": ents is not None,
                "text": "" if ents is None else article.text,
                "sport": sport,
                "ents": self._aliases.named(ents or [], sport),
                "event": event,
                "event_id": event_ids.get(number),
                "results": results,
            }


def _with_results(
    records: Iterable[dict[str, Any]], claims: Iterable[ledger.Claim]
) -> Iterator[dict[str, Any]]:
    """`claims` are those of the records' results, in order."""
    ids = (claim.result_id for claim in claims)
    for record in records:
        results = [ledger.article_result(s, record["ents"], next(ids)) for s in record["results"]]
        yield record | {"results": results}


def _size(piece: Piece) -> int:
    """About its number of characters."""
    if isinstance(piece, Unparsed):
        return len(piece.data) // 3
    return len(piece.text) if isinstance(piece, Article) else 0
