import itertools
import multiprocessing
import os
import socket
import subprocess
import sys
from functools import partial
from importlib import import_module
from pathlib import Path

import pytest
from distributed import LocalCluster

from spacy_cgcn import InputError
from spacy_cgcn.workers import cluster, load_once, locate, open_pool, unload

LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
NO_DASHBOARD = {"scheduler_kwargs": {"dashboard": False}}


@pytest.fixture(scope="module")
def tasks():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path(__file__).parent)
        yield import_module("worker_tasks")


@pytest.fixture(scope="module")
def address(tasks):
    with LocalCluster(n_workers=2, threads_per_worker=2, **LOOPBACK, **NO_DASHBOARD) as running:
        yield running.scheduler_address


@pytest.fixture(scope="module", params=["processes", "cluster"])
def pool(request, tasks):
    if request.param == "processes":
        options = {"workers": 2}
    else:
        options = {"scheduler": request.getfixturevalue("address")}
    with open_pool(**options) as opened:
        yield opened


def test_results_equal_those_of_one_process(pool, tasks):
    with open_pool() as here:
        expected = list(here.map(tasks.square, [*range(30), None]))
    assert list(pool.map(tasks.square, range(30))) == expected == [n * n for n in range(30)]


def test_endless_input_is_read_only_a_little_ahead(pool, tasks):
    numbers = itertools.count()
    assert list(itertools.islice(pool.map(tasks.square, numbers), 3)) == [0, 1, 4]
    assert next(numbers) < 15


def test_a_pause_delivers_results_before_more_is_read(pool, tasks):
    batches = iter([2, 3, None, 4])
    assert list(itertools.islice(pool.map(tasks.square, batches), 2)) == [4, 9]
    assert next(batches) == 4


def test_results_before_a_bad_line_are_delivered(pool, tasks):
    results = []
    with pytest.raises(InputError):
        results.extend(pool.map(tasks.square, map(tasks.refuse, range(5))))
    assert results == [0, 1]


def test_input_error_arrives_intact(pool, tasks):
    with pytest.raises(InputError) as caught:
        list(pool.map(tasks.refuse, range(5)))
    assert str(caught.value) == "a.csv, line 7: 坏行; mend it"


def test_each_worker_loads_once_and_has_one_thread(pool, tasks):
    loads = set(pool.map(partial(tasks.loaded, "a_model"), range(30)))
    processes = {pid for pid, _, _ in loads}
    assert len(loads) == len(processes) <= 2
    assert os.getpid() not in processes
    assert {threads for _, _, threads in loads} == {"1"}


def test_a_killed_worker_loses_nothing(pool, tasks, tmp_path):
    results = pool.map(partial(tasks.die_once, tmp_path / "died"), range(30))
    assert list(results) == [n * n for n in range(30)]
    assert (tmp_path / "died").exists()


def test_a_batch_that_kills_every_worker_stops_the_run_and_leaves_no_process(tasks):
    before = set(multiprocessing.active_children())
    with pytest.raises(InputError, match="workers died"), open_pool(workers=2) as pool:
        list(pool.map(tasks.die, range(2)))
    assert set(multiprocessing.active_children()) <= before


def test_a_model_saved_anew_is_loaded_anew(tmp_path, monkeypatch):
    def read(folder):
        return [(Path(folder) / "weights").read_text()]

    monkeypatch.chdir(tmp_path)
    model = locate(".")
    assert (model, locate("zh_cgcn_own")) == (str(tmp_path.resolve()), "zh_cgcn_own")
    (tmp_path / "weights").write_text("old")
    assert load_once(read, model) is load_once(read, model)
    (tmp_path / "weights").write_text("newer")
    assert load_once(read, model) == ["newer"]


def test_a_model_that_was_unloaded_is_loaded_anew():
    first = load_once(list, "a_model")
    unload()
    assert load_once(list, "a_model") is not first


def test_unreachable_scheduler(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(InputError, match="no Dask scheduler"), open_pool(scheduler=address):
            pass


@pytest.mark.parametrize("address", ["", "127.0.0.1", "http://127.0.0.1:1", "127.0.0.1:99999"])
def test_malformed_address(address):
    with pytest.raises(InputError, match="write it as tcp"), open_pool(scheduler=address):
        pass


def test_cluster_with_another_version(address, monkeypatch):
    def version(_):
        return "1" if multiprocessing.parent_process() else "2"

    monkeypatch.setattr(cluster, "version", version)
    with pytest.raises(InputError, match="not have spacy-cgcn 2"), open_pool(scheduler=address):
        pass


def test_scheduler_with_another_dask():
    with LocalCluster(n_workers=0, **LOOPBACK, **NO_DASHBOARD) as old:
        old.scheduler.handlers["versions"] = lambda: {"packages": {"distributed": "2024.1.0"}}
        message = "scheduler does not have Dask .* but version 2024.1.0"
        with pytest.raises(InputError, match=message), open_pool(scheduler=old.scheduler_address):
            pass


def test_cluster_without_workers(monkeypatch):
    monkeypatch.setattr(cluster, "WORKER_SECONDS", 0.3)
    with (
        LocalCluster(n_workers=0, **LOOPBACK, **NO_DASHBOARD) as empty,
        pytest.raises(InputError, match="has no workers"),
        open_pool(scheduler=empty.scheduler_address),
    ):
        pass


def test_cluster_that_loses_its_workers_and_then_its_scheduler(tasks, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 3)
    running = LocalCluster(n_workers=1, **LOOPBACK, **NO_DASHBOARD)
    with running, open_pool(scheduler=running.scheduler_address) as pool:
        monkeypatch.setattr(cluster, "WORKER_SECONDS", 0.3)
        running.sync(next(iter(running.workers.values())).close)
        with pytest.raises(InputError, match="has no workers"):
            list(pool.map(tasks.square, range(3)))
        running.close()
        with pytest.raises(InputError, match="lost the connection"):
            list(pool.map(tasks.square, range(3)))


@pytest.mark.parametrize("options", [{"workers": 0}, {"workers": 2, "scheduler": "x"}])
def test_impossible_options(options):
    with pytest.raises(InputError, match="--workers"), open_pool(**options):
        pass


def test_local_workers_need_no_dask():
    script = """
import sys
sys.modules["distributed"] = sys.modules["dask"] = None
from spacy_cgcn.workers import open_pool
with open_pool(workers=2) as pool:
    print(list(pool.map(abs, [-1, -2])))
open_pool(scheduler="unused").__enter__()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "[1, 2]\n"
    assert "spacy-cgcn[dask]" in done.stderr
