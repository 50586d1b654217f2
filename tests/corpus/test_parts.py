import os
import subprocess
import sys
import time
from itertools import count

import psutil
import pytest

from corpus import parts
from corpus.errors import Refusal
from tests.serving import wait_for


@pytest.fixture(autouse=True)
def eager(monkeypatch):
    monkeypatch.setenv("OPINIONATE_CORES", "2")
    monkeypatch.setattr(parts, "SECONDS_PER_HELPER", 1e-9)
    monkeypatch.setattr(parts, "hire", parts._helpers)


def work(number, parent, mark, fault):
    """The parent dawdles until a helper has done a part."""
    if os.getpid() != parent:
        print("noise")
        mark.touch()
        if fault == "killed":
            os._exit(1)
    elif not mark.exists():
        time.sleep(0.02)
    if fault == "refusal" and mark.exists():
        raise Refusal(f"Part {number} is bad.")
    return number, os.getpid()


def until_marked(mark, fault=None):
    for number in count():
        yield number, os.getpid(), mark, fault
        if mark.exists():
            yield from ((number + more, os.getpid(), mark, fault) for more in range(1, 20))
            return


@pytest.mark.parametrize("fault", [None, "killed"])
def test_results_come_in_order_whoever_made_them_and_helpers_end_with_the_work(tmp_path, fault):
    numbers, makers = zip(*parts.share(work, until_marked(tmp_path / "mark", fault)), strict=True)
    assert numbers == tuple(range(len(numbers)))
    helpers = set(makers) - {os.getpid()}
    assert len(helpers) == (0 if fault else 1) and not any(map(psutil.pid_exists, helpers))


def test_the_first_refusal_is_raised_as_it_is(tmp_path):
    results = []
    with pytest.raises(Refusal) as caught:
        results.extend(parts.share(work, until_marked(tmp_path / "mark", "refusal")))
    assert str(caught.value) == f"Part {len(results)} is bad."


def test_few_parts_are_drawn_ahead_and_an_error_in_drawing_waits_for_its_turn():
    drawn, results = [], []

    def numbers():
        for number in range(50):
            drawn.append(number)
            yield (number,)
        raise Refusal("The file ends early.")

    with pytest.raises(Refusal, match="ends early"):
        for result in parts.share(abs, numbers()):
            results.append(result)
            assert len(drawn) - len(results) < 5
    assert results == list(range(50))


def test_short_work_starts_no_helper(monkeypatch):
    monkeypatch.setattr(parts, "SECONDS_PER_HELPER", 60)
    monkeypatch.setattr(parts, "hire", None)
    assert list(parts.share(abs, [(-1,), (-2,), (-3,)])) == [1, 2, 3]


def test_a_script_needs_no_guard_and_its_helper_ends_when_it_is_killed(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import os\n"
        "from corpus import parts\n"
        "parts.SECONDS_PER_HELPER = 1e-9\n"
        "print('started', flush=True)\n"
        "for maker in parts.share(os.getpid, iter(tuple, None)):\n"
        "    if maker != os.getpid():\n"
        "        print(maker, flush=True)\n"
        "        input()\n"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, script], env=environment, text=True, **pipes) as process:
        assert process.stdout.readline() == "started\n"
        helper = psutil.Process(int(process.stdout.readline()))
        assert helper.nice() >= 5
        process.kill()
    wait_for(lambda: not helper.is_running() or helper.status() == psutil.STATUS_ZOMBIE)
