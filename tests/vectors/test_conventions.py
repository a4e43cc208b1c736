import re
import shutil

from fastembed import TextEmbedding

from dowse.core.settings import Embedding
from dowse.vectors.conventions import known_for
from dowse.vectors.files import locate
from indexing import model


def test_a_folder_gets_its_familys_prefixes_and_they_are_part_of_the_fingerprint(tmp_path):
    folder = str(shutil.copytree(model().files.folder, tmp_path / "e5-small-v2"))
    known, plain = (locate(Embedding(folder, prefix, prefix), lambda *_: None) for prefix in (None, ""))
    assert (known.conventions[:2], plain.conventions[:2]) == (("query: ", "passage: "), ("", ""))
    assert known.fingerprint != plain.fingerprint


def test_every_model_that_fastembed_says_needs_a_prefix_gets_one():
    listed = TextEmbedding.list_supported_models()
    needy = [each["model"] for each in listed if re.search("documents: (necessary|`)", each["description"])]
    # That one is half of a pair, and cannot embed a query at all.
    assert [name for name in needy if not known_for(name).query_prefix] == ["Qdrant/stella-en-400M-v5-doc-onnx"]
