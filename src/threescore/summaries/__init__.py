"""Command output in, shorter text out. Pure.

Importing this package, and summarising small output, loads neither `re` nor any format.
"""

from threescore.summaries.families import FAMILIES, family_of
from threescore.summaries.fingerprints import fingerprint
from threescore.summaries.records import Failure, Rules, Summary, as_bytes
from threescore.summaries.summarize import Digest, summarize
from threescore.summaries.tokens import estimate_tokens

__all__ = [
    "FAMILIES",
    "Digest",
    "Failure",
    "Rules",
    "Summary",
    "as_bytes",
    "estimate_tokens",
    "family_of",
    "fingerprint",
    "summarize",
]
