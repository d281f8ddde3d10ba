"""Text in, `Doc`s with entities out: ours beside spaCy's `ner` and BERT, on SportsNER's test split.

python benchmarks/speed.py. Each tagger runs in a new process. Close other programs first.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable
from typing import Any

OURS, REFERENCE, SPACY = "built-in", "built-in, float32 torch", "spaCy `ner`"
_SECONDS_A_MEASURE = 4


def load(name: str) -> Any:
    if name.startswith("BERT"):
        from peers import Bert

        return Bert(name.split()[-1])
    if name == SPACY:
        import spacy
        from peers import SPACY_NER

        return spacy.load(SPACY_NER / "model-best")
    import spacy_cgcn

    return spacy_cgcn.load()


def median_seconds(action: Callable[[], object], seconds: float = _SECONDS_A_MEASURE) -> float:
    times: list[float] = []
    while sum(times) < seconds:
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def characters_a_second(tagger: Any, texts: list[str]) -> float:
    return sum(map(len, texts)) / median_seconds(lambda: deque(tagger.pipe(texts), maxlen=0))


def measure(name: str) -> dict[str, Any]:
    start = time.perf_counter()
    tagger = load(name)
    tagger("青岚队在云溪市获胜。")
    row: dict[str, Any] = {"load": time.perf_counter() - start}

    from common import entities, f1, peak_megabytes, sports_articles, sports_docs

    docs = sports_docs("test")
    sentences = [doc.text for doc in docs]
    articles = [
        article["text"] for article in sports_articles("test") if len(article["text"]) > 300
    ]
    forty = next(text for text in sentences if len(text) == 40)
    if name.startswith("BERT"):  # Enough to time it by
        sentences, articles = sentences[::15], articles[:3]
    else:
        row["f1"] = f1(entities(tagger.pipe(sentences)), entities(docs))
    row["sentences"] = characters_a_second(tagger, sentences)
    row["articles"] = characters_a_second(tagger, articles)
    row["latency"] = median_seconds(lambda: tagger(forty), 1)
    return row | {"memory": peak_megabytes()}


def in_new_process(name: str, threads: int) -> dict[str, Any]:
    settings = {f"{library}_NUM_THREADS": str(threads) for library in ("OMP", "OPENBLAS", "BLIS")}
    settings["CGCN_BACKEND"] = "torch" if name == REFERENCE else ""
    command = [sys.executable, __file__, name]
    done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return json.loads(done.stdout)


def fastest_bert() -> str:
    from peers import BERT_PRECISIONS, Bert

    texts = ["青岚队在云溪市获胜。" * 4] * 2
    seconds = {}
    for precision in BERT_PRECISIONS:
        bert = Bert(precision)
        seconds[precision] = median_seconds(lambda bert=bert: list(bert.pipe(texts)), 1.5)
    return f"BERT, {min(seconds, key=seconds.__getitem__)}"


def print_matrix_share(characters: float) -> None:
    """The operations of the network's matrix products, against torch's on two large matrices."""
    import torch

    import spacy_cgcn

    network = spacy_cgcn.load().get_pipe("cgcn_ner").model.shims[0].network
    layers = [*network.encoders.parameters(), network.output.weight]
    operations = 2 * sum(weights.numel() for weights in layers if weights.dim() == 2)
    matrix = torch.randn(1024, 1024)
    peak = 2 * 1024**3 / median_seconds(lambda: matrix @ matrix, 2)
    print(
        f"\nThe network's products take {operations / 1e6:.2f} MFLOP a character. On one thread we "
        f"reach {operations * characters / 1e9:.0f} GFLOP/s, {operations * characters / peak:.0%} "
        f"of torch's {peak / 1e9:.0f} GFLOP/s in float32."
    )


def main() -> None:
    import torch
    from common import print_header, print_row
    from peers import trained_spacy_ner

    torch.set_num_threads(1)
    trained_spacy_ner()
    bert = fastest_bert()
    names = [OURS, REFERENCE, SPACY, bert]
    rows = {(name, threads): in_new_process(name, threads) for threads in (1, 2) for name in names}
    columns = ["Sentences, characters/s", "Articles, characters/s", "40 characters, ms"]
    print_header(["Tagger", "Threads", *columns, "Start, s", "Peak MB", "F1"])
    for (name, threads), row in rows.items():
        speeds = [f"{row[texts]:,.0f}" for texts in ("sentences", "articles")]
        costs = [f"{row['latency'] * 1e3:.1f}", f"{row['load']:.1f}", f"{row['memory']:.0f}"]
        print_row([name, threads, *speeds, *costs, f"{row['f1']:.2f}" if "f1" in row else ""])
    print()
    for peer in (SPACY, bert):
        for texts in ("sentences", "articles"):
            ratio = rows[OURS, 1][texts] / rows[peer, 1][texts]
            print(f"On {texts} and one thread: {ratio:.1f} times {peer}")
    print_matrix_share(rows[OURS, 1]["sentences"])


if __name__ == "__main__":
    if len(sys.argv) > 1:
        print(json.dumps(measure(sys.argv[1])))
    else:
        main()
