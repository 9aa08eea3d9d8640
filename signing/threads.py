"""Keeping BLAS to one thread. A hand's matrices are too small to share out, and the other threads
would only spin."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_pools = cache(ThreadpoolController)  # finding the libraries takes longer than limiting them


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Also a decorator. The host's own setting returns afterwards."""
    with _pools().limit(limits=1, user_api="blas"):
        yield
