"""A model behind an endpoint. All text that leaves the machine passes through here."""

import numpy as np
from numpy.typing import NDArray

from dowse.core.settings import Embedding
from dowse.extract.digests import Passage
from dowse.sources.secrets import find_secrets
from dowse.vectors.conventions import fingerprint_of, known_for
from dowse.vectors.endpoint import Endpoint
from dowse.vectors.endpoint_answers import EndpointError

# Keeps a text within the 512 tokens that the smallest models take.
_MOST_BYTES = 1_000
_QUERY_SECONDS = 2.0


class RemoteModel:
    # There is nothing for a worker process to load.
    files = None

    def __init__(self, settings: Embedding, key: str | None) -> None:
        self.endpoint = Endpoint(settings, key)
        self._key = key
        self._query_seconds = min(_QUERY_SECONDS, settings.timeout_seconds)
        self._query_prefix, self._document_prefix, _ = known_for(settings.model).overridden_by(settings)
        self.width: int = self.endpoint.embed(["width"]).shape[1]
        identity = settings.endpoint.rstrip("/"), settings.model, self._query_prefix, self._document_prefix, self.width
        self.fingerprint = fingerprint_of(*identity)

    def holds_secret(self, text: str) -> bool:
        """Give it text as written: split into words, a secret no longer looks like one."""
        return bool(find_secrets(text) or (self._key and self._key in text))

    def embed_query(self, query: str) -> NDArray[np.float32]:
        """Someone is waiting, so there is one short try."""
        vectors = self.endpoint.ask([_cut(self._query_prefix + query)], self._query_seconds)
        return np.asarray(self._checked(vectors)[0])

    def embed(self, passages: list[Passage]) -> NDArray[np.float32]:
        texts = [_cut(self._document_prefix + self._screened(passage).digest()) for passage in passages]
        return self._checked(self.endpoint.embed(texts))

    def _screened(self, passage: Passage) -> Passage:
        """The text is masked already, but a file's name is not, and the key might stand anywhere."""
        place, name, doc, body = ("" if self.holds_secret(part) else part for part in passage[:4])
        return Passage(place, name, doc, body, passage.size)

    def _checked(self, vectors: NDArray[np.float32]) -> NDArray[np.float32]:
        if vectors.shape[1] != self.width:
            raise EndpointError("the width of its vectors has changed")
        return vectors


def _cut(text: str) -> str:
    return text.encode(errors="replace")[:_MOST_BYTES].decode(errors="ignore")
