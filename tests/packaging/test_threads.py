import pytest
from signsketch.signing.threads import one_blas_thread
from threadpoolctl import threadpool_info, threadpool_limits


def counts():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_the_hosts_threads_return_even_after_an_error():
    with threadpool_limits(2, "blas"):
        before = counts()
        with pytest.raises(ValueError, match="stop"), one_blas_thread():
            assert 1 in counts()
            raise ValueError("stop")
        assert counts() == before
