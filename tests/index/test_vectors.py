import numpy as np

from dowse.index.vectors import QueryVector, Vectors


def test_the_scan_of_signs_finds_the_nearest_rows_and_only_allowed_ones(tmp_path):
    random = np.random.default_rng(0)
    topics = random.standard_normal((1_000, 384), np.float32)
    rows = np.repeat(topics, 20, axis=0) + random.standard_normal((20_000, 384), np.float32)
    vectors = Vectors.of("model", rows)
    (file := tmp_path / "vectors").write_bytes(vectors.to_bytes())
    allowed = np.arange(len(rows)) % 2 == 0
    for topic in range(0, 1_000, 100):
        found, similarities = Vectors.load(file).nearest(QueryVector.of("model", topics[topic]), allowed)
        assert len(found) < 2_000
        assert sorted(found[np.argsort(-similarities)[:10]]) == list(range(20 * topic, 20 * topic + 20, 2))
