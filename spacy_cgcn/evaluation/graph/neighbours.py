"""A character's neighbours in a pipeline's character graph."""

from contextlib import nullcontext
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from ...errors import InputError
from ...io.output import staged
from ...pretrained import resolve

if TYPE_CHECKING:
    from .character_graph import Neighbours

MAX_DRAWN_CHARACTERS = 10


def character_neighbours(
    characters: str,
    output: str | PathLike[str] | None = None,
    *,
    model: str | Path | None = None,
) -> "dict[str, Neighbours]":
    """For each character, as the pipeline folds it: its neighbours with cosines, nearest first.

    With `output`, an SVG file gets a drawing of them.
    """
    from ...pipeline.loading import load_pipeline
    from .character_graph import CharacterGraph
    from .svg import draw

    wanted = list(dict.fromkeys("".join(characters.split())))
    if not wanted:
        raise InputError("no character given; name one, as in `cgcn graph 球`")
    if output is not None and (Path(output).suffix.lower() != ".svg" or Path(output).is_dir()):
        raise InputError("the drawing is SVG; name a file that ends in .svg", output)
    if output is not None and len(wanted) > MAX_DRAWN_CHARACTERS:
        raise InputError(f"a drawing holds at most {MAX_DRAWN_CHARACTERS} characters; name fewer")
    with nullcontext() if output is None else staged(Path(output)) as draft:
        graph = CharacterGraph(load_pipeline(resolve(model)), model or "the built-in pipeline")
        found = {node: graph.neighbours(node) for node in map(graph.node_for, wanted)}
        if draft:
            draft.write_text(draw(graph, list(found)), "utf-8")
    return found
