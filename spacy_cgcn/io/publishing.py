"""Moving finished drafts into place: all of them, or none."""

import os
import shutil
import stat
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple


class Move(NamedTuple):
    draft: Path | None  # None removes the target
    target: Path
    backups: Path  # a scratch folder on the target's disk


def move_together(moves: Iterable[Move]) -> None:
    """After an error or an interruption, every target and every draft is as it was."""
    with ExitStack() as undo:
        for number, (draft, target, backups) in enumerate(moves):
            for folder in reversed([path for path in target.parents if not path.exists()]):
                folder.mkdir()
                undo.callback(folder.rmdir)
            backup = backups / f".replaced-{number}"
            undo.callback(_move_back, draft, target, backup)
            if os.path.lexists(target):
                if draft and target.exists():
                    _copy_permissions(target, draft)
                _back_up(target, backup)
            if draft:
                os.replace(draft, target)
            else:
                target.unlink(missing_ok=True)
        undo.pop_all()


def _back_up(target: Path, backup: Path) -> None:
    """A second link, where the disk has them, so that the target is at no moment missing."""
    try:
        os.link(target, backup, follow_symlinks=False)
    except (OSError, NotImplementedError):
        target.rename(backup)


def _move_back(draft: Path | None, target: Path, backup: Path) -> None:
    if draft and not os.path.lexists(draft):
        target.rename(draft)
    if os.path.lexists(backup):
        os.replace(backup, target)


def _copy_permissions(old: Path, new: Path) -> None:
    status = old.stat()
    if os.name == "posix":
        # Anyone may keep a group that they belong to, but only root an owner.
        for owner in ({"group": status.st_gid}, {"user": status.st_uid}):
            with suppress(OSError):
                shutil.chown(new, **owner)
    with suppress(OSError):  # FAT and some network file systems have no modes.
        new.chmod(stat.S_IMODE(status.st_mode))
