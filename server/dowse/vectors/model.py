"""Running a model through fastembed. Importing this takes a second, so nothing does before the first answer."""

import functools
from typing import Any

import numpy as np
from fastembed import TextEmbedding
from fastembed.common.model_description import ModelSource, PoolingType
from numpy.typing import NDArray

from dowse.extract.digests import Passage
from dowse.vectors.files import ModelFiles

_MOST_TOKENS = 80


class Model:
    def __init__(self, files: ModelFiles) -> None:
        self.files = files
        self.fingerprint = files.fingerprint
        self._runner = TextEmbedding(
            files.listed_as or _register(files),
            cache_dir=str(files.folder),
            specific_model_path=str(files.folder),
            local_files_only=True,
            threads=1,
            providers=["CPUExecutionProvider"],
        )
        inner: Any = self._runner.model
        inner.tokenizer.enable_truncation(_MOST_TOKENS)
        self.width = len(self.embed_query("width"))

    def embed_query(self, query: str) -> NDArray[np.float32]:
        text = self.files.conventions.query_prefix + query
        return np.asarray(next(iter(self._runner.query_embed(text))), np.float32)

    def embed(self, passages: list[Passage]) -> NDArray[np.float32]:
        # Batches gain nothing on one thread, and with int8 weights they would make a vector depend on its neighbours.
        digests = [self.files.conventions.document_prefix + passage.digest() for passage in passages]
        return np.array(list(self._runner.passage_embed(digests, batch_size=1)), np.float32)


@functools.cache
def _register(files: ModelFiles) -> str:
    name = f"dowse/{files.fingerprint}-{abs(hash(files))}"
    pooling = PoolingType(files.conventions.pooling.upper())
    # fastembed only reports the width that it is given; the true one is measured.
    TextEmbedding.add_custom_model(name, pooling, True, ModelSource(hf=name), 1, model_file=files.weights)
    return name


_loaded = functools.lru_cache(maxsize=1)(Model)


def embed(files: ModelFiles, passages: list[Passage]) -> NDArray[np.float32]:
    """What a worker process runs."""
    return _loaded(files).embed(passages)
