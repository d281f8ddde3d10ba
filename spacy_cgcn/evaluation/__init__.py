"""Looking into a pipeline: the functions behind `cgcn evaluate` and `cgcn graph`."""

from .neighbours import character_neighbours
from .running import evaluate

__all__ = ["character_neighbours", "evaluate"]
