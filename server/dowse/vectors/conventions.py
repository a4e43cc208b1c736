"""How a model's makers say that it must be used: what goes before a text, and how its tokens become one vector."""

import hashlib
import re
from typing import NamedTuple

import msgspec

from dowse.core.settings import Embedding, Pooling


class Conventions(NamedTuple):
    query_prefix: str = ""
    document_prefix: str = ""
    pooling: Pooling = "mean"

    def overridden_by(self, settings: Embedding) -> "Conventions":
        return Conventions(
            self.query_prefix if settings.query_prefix is None else settings.query_prefix,
            self.document_prefix if settings.document_prefix is None else settings.document_prefix,
            settings.pooling or self.pooling,
        )


_INSTRUCTED = Conventions("Represent this sentence for searching relevant passages: ", "", "cls")
_FAMILIES = {
    r"\be5-(small|base|large)(?!.*instruct)": Conventions("query: ", "passage: "),
    r"\bbge-(small|base|large)(?!-zh)": _INSTRUCTED,
    r"\bmxbai-embed-large|\barctic-embed-(xs|s|m|l)\b(?!-v2)": _INSTRUCTED,
    r"\bembeddinggemma": Conventions("task: search result | query: ", "title: none | text: "),
    r"\bqwen3-embedding|\bpapr-embed": Conventions(
        "Instruct: Find the code that this describes\nQuery:", "", "last_token"
    ),
    r"\bbge-": Conventions(pooling="cls"),
    r"\bnomic-embed-text": Conventions("search_query: ", "search_document: "),
}


def known_for(name: str) -> Conventions:
    name = name.lower().replace("_", "-")
    return next((known for pattern, known in _FAMILIES.items() if re.search(pattern, name)), Conventions())


def fingerprint_of(*parts: str | int) -> str:
    """Of a model, from all that its vectors depend on."""
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:16]
