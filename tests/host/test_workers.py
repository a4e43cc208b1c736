import contextlib

import pytest

from dowse.workers.pool import Pool, WorkerLostError

DIE_ONCE = "import os; os.path.exists({0!r}) or (os.mkdir({0!r}), os._exit(1))"


def test_work_outlives_one_lost_worker_but_is_blamed_for_two(tmp_path):
    with contextlib.closing(Pool(lambda: 1, background=False)) as pool:
        pool.run("builtins.exec", DIE_ONCE.format(str(tmp_path / "died")), seconds=60)
        assert (tmp_path / "died").exists()
        with pytest.raises(WorkerLostError):
            pool.run("os._exit", 1, seconds=60)
