"""The page that sets our results beside the papers', and judges their claims."""

import math
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import mean, stdev

from scipy import stats

from .results import Result
from .variants import TABLES, Table

Runs = Mapping[str, Sequence[Result]]  # by variant

TITLE = "# The papers' experiments, rerun"
_COLUMNS = ("Variant", "Corpus", "Epochs", "Seeds", "P", "R", "F1", "Paper's F1", "Loss", "Seconds")
_METHOD = """\
## Method

```sh
spacy project run experiments                                  # the runs that the results lack
spacy project run experiments . --vars.results mine.jsonl      # all anew; the page is mine.md
spacy project run experiments . --vars.table graph --vars.corpora msra,ontonotes --vars.epochs 10
```

Each finished run adds a line to `benchmarks/results.jsonl`, and a stopped command goes on with the
run that it was in. Tables that share a variant share its runs. `--vars.gpu_id` picks a GPU, and
[OntoNotes](data.md#corpora-that-people-labelled) is yours to bring.

- **The reference model** is `configs/experiments.cfg`: the paper's parts, with
  [our graph and optimizer](configuration.md#where-the-default-departs-from-the-paper). It has no
  pretrained vectors or extra features, so it scores below [the default](figures.md#other-corpora).
  `spacy_cgcn/workflow/experiments/variants.py` lists the layers that each variant replaces.
- **The budget** is the same number of epochs for each variant of a table, with no tuning. It is far
  below the paper's 200, and may favour variants that learn quickly. The epoch that is best on dev
  is scored on test.
- **F1** is the mean ± the standard deviation over seeds, counted from 0. **Loss** is per training
  sentence in the last epoch, and comparable only between variants with the same loss function.
  **Seconds** are CPU time per epoch, with the evaluation on dev.
- **A claim holds or fails** if the difference exceeds its margin. With three seeds or more, that is
  Welch's 95% interval. With fewer it is a rough one, two binomial standard errors of an F1 on that
  many test entities. Within noise does not mean no effect: a smaller one cannot be seen here.
- **The paper's SportsNER** was never released, so only its ranking compares with ours. Its
  OntoNotes figures are far above all other published ones, which run from 72 to 82.
"""


def render(results: Sequence[Result]) -> str:
    groups: dict[tuple[str, str, int], dict[str, list[Result]]] = {}
    for result in sorted(results, key=lambda result: (result.corpus, result.epochs)):
        key = (result.table, result.corpus, result.epochs)
        groups.setdefault(key, defaultdict(list))[result.variant].append(result)
    verdicts = _header("Claim", "Corpus", "Epochs", "Gain in F1", "Margin", "Verdict")
    sections = []
    for name, table in TABLES.items():
        own = {key[1:]: runs for key, runs in groups.items() if key[0] == name}
        if own:
            sections += ["", f"## `{name}`: {table.title}", *(["", table.note] * bool(table.note))]
            sections += ["", *_header(*_COLUMNS)]
        for (corpus, epochs), runs in own.items():
            verdicts += (_row(claim, corpus, epochs, *rest) for claim, *rest in _judge(table, runs))
            sections += _figures(table, corpus, epochs, runs)
    machines = "; ".join(sorted({result.machine for result in results}))
    opening = [
        TITLE,
        "",
        "`spacy project run experiments` writes this page from its results. Neither paper released",
        f"code, so a claim that fails here fails for our reading of it. Hardware: {machines}.",
        "",
    ]
    return "\n".join([*opening, *verdicts, *sections, "", _METHOD])


def margin(one: Sequence[Result], other: Sequence[Result]) -> float:
    """How large a difference in F1 between two variants could be noise."""
    if min(len(one), len(other)) < 3:
        f1 = mean(result.f1 for result in (*one, *other))
        return 2 * math.sqrt(f1 * (100 - f1) / max(one[0].entities, 1))
    scores = [[run.f1 for run in runs] for runs in (one, other)]
    if not any(map(stdev, scores)):
        return 0.0
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # Of equal scores
        low, high = stats.ttest_ind(*scores, equal_var=False).confidence_interval(0.95)
    return float(high - low) / 2


def _judge(table: Table, runs: Runs) -> Iterator[tuple[str, str, str, str]]:
    for words, better, worse in table.claims:
        if better in runs and worse in runs:
            gain = mean(run.f1 for run in runs[better]) - mean(run.f1 for run in runs[worse])
            noise = margin(runs[better], runs[worse])
            verdict = "Within noise" if abs(gain) <= noise else "Holds" if gain > 0 else "**Fails**"
            yield words, f"{gain:+.2f}", f"{noise:.2f}", verdict


def _figures(table: Table, corpus: str, epochs: int, runs: Runs) -> Iterator[str]:
    published = dict(zip(table.variants, table.published.get(corpus, ()), strict=False))
    for variant in filter(runs.__contains__, table.variants):
        columns = {name: [getattr(run, name) for run in runs[variant]] for name in Result._fields}
        spread = f" ± {stdev(columns['f1']):.2f}" if len(runs[variant]) > 1 else ""
        yield _row(
            variant,
            corpus,
            epochs,
            len(runs[variant]),
            *(f"{mean(columns[name]):.2f}" for name in ("precision", "recall")),
            f"{mean(columns['f1']):.2f}{spread}",
            f"{published[variant]:.2f}" if variant in published else "",
            f"{mean(columns['loss']):.2f}",
            f"{mean(columns['seconds_per_epoch']):.0f}",
        )


def _header(*names: str) -> list[str]:
    return [_row(*names), "|" + "---|" * len(names)]


def _row(*cells: object) -> str:
    return "| " + " | ".join(map(str, cells)) + " |"
