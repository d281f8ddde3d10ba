"""Looking into a pipeline: the functions behind `cgcn evaluate` and `cgcn graph`."""

from .graph.neighbours import character_neighbours
from .reporting import evaluate

__all__ = ["character_neighbours", "evaluate"]
