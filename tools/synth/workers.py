"""Rendering many signers on several cores."""

from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from typing import TypeVar

import cv2
from threadpoolctl import threadpool_limits
from tqdm import tqdm

Result = TypeVar("Result")


def for_each_signer(job: Callable[[int], Result], count: int, workers: int) -> Iterator[Result]:
    """The job's results for the numbers below `count`, in order."""
    shown = partial(tqdm, total=count, unit="signer", disable=None)
    if workers == 1:
        yield from shown(map(job, range(count)))
        return
    with ProcessPoolExecutor(workers, get_context("spawn"), _one_thread) as pool:
        yield from shown(pool.map(job, range(count)))


def _one_thread() -> None:
    cv2.setNumThreads(0)
    threadpool_limits(1)
