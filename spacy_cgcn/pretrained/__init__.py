"""The pipelines that come with the package."""

from pathlib import Path

GENERAL = Path(__file__).parent / "general"
SPORTS = Path(__file__).parent / "sports"
PIPELINES = {"general": GENERAL, "sports": SPORTS}
# The weights of `cgcn_results`
RESULTS = Path(__file__).parent / "results.safetensors"


def resolve(model: str | Path | None) -> str | Path:
    """The folder of the built-in pipeline that `model` names, or else `model` itself.

    None means the sports pipeline, and the user's own folder of such a name wins.
    """
    if model is None:
        return SPORTS
    return model if Path(model).is_dir() else PIPELINES.get(str(model), model)
