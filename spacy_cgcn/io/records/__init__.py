"""Records in JSON, in every dialect that exports and crawlers write."""

from .json_values import JSON_SUFFIXES, Record, is_json
from .unwrapping import flatten, json_records

__all__ = ["JSON_SUFFIXES", "Record", "flatten", "is_json", "json_records"]
