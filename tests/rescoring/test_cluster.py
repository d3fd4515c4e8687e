import os
import signal
import threading

import pyarrow.parquet as pq
import pytest

from inspector.data.errors import InputError
from inspector.rescoring.cluster import ClusterPool
from inspector.rescoring.scorers import IcdScorer

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with (
        distributed.LocalCluster(**options, silence_logs=50) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


def test_a_cluster_gives_the_same_file_though_a_worker_is_killed(client, cli, write, tmp_path):
    task = {"language": "python", "prompt": "x = ", "reference": "f(1)"}
    path = write(
        "rows.parquet", [task | {"completion": f"f({n % 3})\ny = eval(a{n})\n"} for n in range(1500)]
    )
    options = ["--no-cache", "--icd", "benchmark"]
    assert cli("score", path, "-o", tmp_path / "local.parquet", *options).code == 0
    pids, killed, finished = client.run(os.getpid), [], threading.Event()

    def kill_a_busy_worker():
        while not killed and not finished.wait(0.01):
            killed.extend([worker for worker, tasks in client.processing().items() if tasks][:1])
        for worker in killed:
            os.kill(pids[worker], getattr(signal, "SIGKILL", signal.SIGTERM))

    killer = threading.Thread(target=kill_a_busy_worker)
    killer.start()
    done = cli(
        "score", path, "-o", tmp_path / "cluster.parquet", *options, "--cluster", client.scheduler.address
    )
    finished.set()
    killer.join()
    assert (done.code, len(killed)) == (0, 1)
    assert pq.read_table(tmp_path / "cluster.parquet").equals(
        pq.read_table(tmp_path / "local.parquet"), check_metadata=True
    )


def test_workers_with_another_signature_are_refused(client, tmp_path):
    client.wait_for_workers(2)
    odd, usual = client.nthreads()
    address, scorers = client.scheduler.address, [IcdScorer("benchmark")]

    def lose_semgrep(worker):
        client.run(
            exec,
            f"import os; os.environ['INSPECTOR_SEMGREP'] = {str(tmp_path / 'absent')!r}",
            workers=[worker],
        )

    lose_semgrep(odd)
    with ClusterPool(address, scorers) as pool:
        assert [odd in refusal for refusal in pool.refused] == [True]
        assert {pool.submit(os.getpid).result() for _ in range(6)} == {client.run(os.getpid)[usual]}
    lose_semgrep(usual)
    with pytest.raises(InputError, match="no worker can be used"):
        ClusterPool(address, scorers)
    client.run(exec, "import os; del os.environ['INSPECTOR_SEMGREP']")
