"""Workers on a Dask cluster, behind the same Executor interface as the local pool."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from functools import partial
from typing import ParamSpec, TypeVar

from inspector.data.errors import InputError
from inspector.rescoring.scorers import Scorer

P = ParamSpec("P")
T = TypeVar("T")

_CONNECT_SECONDS = 10
_WAIT_FOR_A_WORKER_SECONDS = 30
_BATCHES_A_THREAD = 2  # One is scored while the next travels.


def identities(scorers: Sequence[Scorer]) -> list[str]:
    return [scorer.identity() for scorer in scorers]


class ClusterPool(Executor):
    """Uses only the workers that score exactly as this machine does; `refused` says why not the others.

    Each batch is checked again where it runs, since a worker can be replaced meanwhile.
    """

    def __init__(self, address: str, scorers: Sequence[Scorer]) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError(
                '--cluster needs the cluster extra; in the checkout, run: pip install ".[cluster]"'
            ) from None
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # Its troubles come back as errors.
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise InputError(f"{address}: no Dask scheduler can be reached there: {error}") from None
        try:
            self._vet(address, scorers)
        except BaseException:
            self._client.close()
            raise

    def _vet(self, address: str, scorers: Sequence[Scorer]) -> None:
        try:
            self._client.wait_for_workers(1, timeout=_WAIT_FOR_A_WORKER_SECONDS)
        except TimeoutError:
            raise InputError(f"{address}: the cluster has no workers") from None
        wanted = identities(scorers)
        answers = self._client.run(identities, scorers, on_error="return")
        self.refused = [
            f"the worker {worker} is refused: its signature is {answer}, not {wanted}"
            for worker, answer in answers.items()
            if answer != wanted
        ]
        accepted = [worker for worker, answer in answers.items() if answer == wanted]
        if not accepted:
            raise InputError(f"{address}: no worker can be used; {self.refused[0]}")
        threads = self._client.nthreads(accepted)
        self.jobs = _BATCHES_A_THREAD * sum(threads.values())
        self._accepted = accepted if self.refused else None

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        # As one opaque call, or Dask would search every case for futures.
        executor = self._client.get_executor(pure=False, workers=self._accepted, allow_other_workers=False)
        future: Future[T] = executor.submit(partial(fn, *args, **kwargs))
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._client.close()
