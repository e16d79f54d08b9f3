"""Spread independent calls over this machine's cores, or over a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

T = TypeVar("T")
R = TypeVar("R")

CONNECT_SECONDS = 10


def on_cores(function: Callable[[T], R], items: Sequence[T], jobs: int) -> Iterator[tuple[T, R]]:
    """Each item with its result, as they finish. With `jobs` at -1, on every core."""
    parallel = Parallel(n_jobs=jobs, return_as="generator", batch_size=1)
    return zip(
        items, parallel(delayed(_on_one_thread)(function, item) for item in items), strict=True
    )


def on_cluster(
    function: Callable[[T], R], items: Sequence[T], address: str
) -> Iterator[tuple[T, R]]:
    """The same on the workers of the scheduler at `address`, which need this package installed."""
    try:
        from distributed import Client, as_completed
    except ImportError as error:
        raise ValueError("--dask needs the dask extra: pip install 'inquire_ros[dask]'.") from error
    with Client(address, timeout=CONNECT_SECONDS) as client:
        futures = {
            client.submit(_on_one_thread, function, item, pure=False): item for item in items
        }
        for future, result in as_completed(futures, with_results=True):
            yield futures[future], result


def _on_one_thread(function: Callable[[T], R], item: T) -> R:
    """BLAS rounds differently on several threads, and results must not depend on the machine."""
    with threadpool_limits(1):
        return function(item)
