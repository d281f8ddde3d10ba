"""The one error that bad input raises."""

from os import PathLike


class InputError(ValueError):
    """Something the user can mend. The message is one line: where, what, and the remedy."""

    def __init__(
        self, message: str, path: str | PathLike[str] | None = None, line: int | None = None
    ) -> None:
        place = "" if path is None else f"{path}: " if line is None else f"{path}, line {line}: "
        super().__init__(place + message)
