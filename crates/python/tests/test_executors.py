"""Counts on executors equal local ones."""

import math
import os
import signal
import threading
from concurrent.futures import (
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
)

import pytest
from distributed import Client, LocalCluster

import occupancy

SUMS = [4] * 50


@pytest.fixture
def client():
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=2, processes=True, **options) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture(params=["threads", "processes", "dask"])
def executor(request):
    if request.param == "dask":
        executor = request.getfixturevalue("client").get_executor()
    else:
        executor = {"threads": ThreadPoolExecutor, "processes": ProcessPoolExecutor}[request.param](
            2
        )
    with executor:
        yield executor


def test_an_executor_gives_the_local_results_and_refusals(executor):
    for arguments in [
        (SUMS, SUMS),
        (SUMS, SUMS, "binary", 10**9 + 7),
        ([(1, 3)] * 12, [(0, None)] * 9, "integer", None, 20),
        ([2], [1]),
        ([], []),
    ]:
        assert occupancy.count(*arguments, executor=executor) == occupancy.count(*arguments)
    for shares in [1, 3, 1000]:
        count = occupancy.count([1] * 60, [1] * 60, executor=executor, shares=shares)
        assert count == math.factorial(60)
    with pytest.raises(occupancy.LimitError, match="max_memory") as caught:
        occupancy.count(SUMS, SUMS, executor=executor, max_memory=100)
    assert caught.value.estimate.bytes > 100


def test_the_count_survives_a_worker_killed_midway(client, tmp_path):
    """The first worker to take a share is killed before it can hand the share back."""
    inner, marker = client.get_executor(), tmp_path / "killed"

    def fatal_once(task, *arguments):
        try:
            marker.touch(exist_ok=False)
        except FileExistsError:
            return task(*arguments)
        threading.Timer(0.01, os.kill, (os.getpid(), signal.SIGKILL)).start()
        while True:
            task(*arguments)

    class Unlucky(Executor):
        def submit(self, task, /, *arguments):
            return inner.submit(fatal_once, task, *arguments)

    assert occupancy.count(SUMS, SUMS, executor=Unlucky(), shares=4) == occupancy.count(SUMS, SUMS)
    assert marker.exists()


class Stalled(Executor):
    """Takes tasks and never runs them."""

    def __init__(self):
        self.futures = []

    def submit(self, *_):
        self.futures.append(Future())
        return self.futures[-1]


def test_an_interruption_withdraws_the_waiting_shares():
    def interrupt(_):
        raise KeyboardInterrupt

    executor = Stalled()
    with pytest.raises(KeyboardInterrupt):
        occupancy.count(SUMS, SUMS, executor=executor, shares=3, progress=interrupt)
    assert [future.cancelled() for future in executor.futures] == [True] * 3


def test_a_share_that_the_executor_cancels_ends_the_count():
    executor = Stalled()
    with pytest.raises(CancelledError):
        occupancy.count(
            SUMS, SUMS, executor=executor, progress=lambda _: executor.futures[0].cancel()
        )
