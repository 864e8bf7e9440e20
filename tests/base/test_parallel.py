from threadpoolctl import threadpool_info, threadpool_limits

from wordprint.base.parallel import parallel_map


def threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_overlapping_calls_give_blas_its_threads_back():
    with threadpool_limits(2):
        first, second = parallel_map(abs, [1, -2]), parallel_map(abs, [3, -4])
        assert (next(first), next(second), list(first)) == (1, 3, [2])
        assert threads() == {1}
        assert list(second) == [4]
        assert threads() == {2}
