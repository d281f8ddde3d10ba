"""Records in JSON, in every dialect that exports and crawlers write."""

from .unwrapping import flatten, json_records
from .values import JSON_SUFFIXES, Record, is_json

__all__ = ["JSON_SUFFIXES", "Record", "flatten", "is_json", "json_records"]
