"""From the paths that a user names to bytes and text."""

from .opening import (
    content_suffix,
    contents,
    exists,
    forget_archives,
    holds_files,
    is_archive,
    list_files,
    open_file,
    read_bytes,
    siblings,
)
from .walking import require_existing, walk

__all__ = [
    "content_suffix",
    "contents",
    "exists",
    "forget_archives",
    "holds_files",
    "is_archive",
    "list_files",
    "open_file",
    "read_bytes",
    "require_existing",
    "siblings",
    "walk",
]
