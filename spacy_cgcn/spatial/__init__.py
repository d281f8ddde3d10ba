"""How a volume spreads over China's provinces or cities. Needs neither spaCy nor torch."""

from .pattern import Pattern
from .settings import Settings
from .study import Study, analyse
from .table.analysis import analyse_table
from .table.layout import Layout

__all__ = ["Layout", "Pattern", "Settings", "Study", "analyse", "analyse_table"]
