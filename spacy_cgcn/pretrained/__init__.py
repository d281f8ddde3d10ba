"""The pipelines that come with the package."""

from pathlib import Path

SPORTS = Path(__file__).parent / "sports"
