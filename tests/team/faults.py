"""Kills the server's processes at random while people work, then checks that nothing was lost or doubled.

`python -m tests.team.faults --kills 500` runs that many kills in each mode, side by side. The seed fixes the edits;
what each kill interrupts also depends on the machine.
"""

import argparse
import json
import random
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from itertools import islice
from pathlib import Path

import psutil
import psycopg2

from tests.serving import is_alive, wait_for
from tests.team import services
from tests.team.annotators import Annotator, Taker
from tests.team.lab import Lab
from tests.team.leads import Lead, Studies

ANNOTATORS = 4
TAKERS = 3  # who work through an open round
REVIEWS = 800  # in each of the studies: enough for its jobs to be shared


def strike(program, part, rng):
    """Kills a whole program, only its parent process, or only one of its children. The last must heal by itself."""
    family = program.family()
    if part == "child" and len(family) > 1:
        with suppress(psutil.NoSuchProcess):
            rng.choice(family[1:]).kill()
        return
    if part == "parent":
        program.process.kill()
        program.process.wait()
        wait_for(lambda: not any(map(is_alive, family)), 60, lambda: "A child outlived its parent.")
    program.kill()
    time.sleep(rng.uniform(0, 0.2))
    program.start()


def strike_helper(helpers, rng):
    """Kills a process that is at work on another's parts, and says whether there was one."""
    with suppress(psutil.NoSuchProcess):
        if found := helpers():
            rng.choice(found).kill()
            return True
    return False


def _helper_processes(server):
    """Those that have had the time to start."""
    helpers = [each for each in server.family() if "helper_processes" in " ".join(each.cmdline())]
    return [each for each in helpers if each.cpu_times().user > 0.4]


def _sharing_workers(worker):
    """The process that says, just now, that it begins a part."""
    with worker.log.open() as log:
        log.seek(0, 2)
        time.sleep(0.1)
        begun = [line for line in log if "Working on a part" in line]
    return [each for each in worker.family() if any(f"[{each.pid}]" in line for line in begun)]


def _let_a_job_start(lab, stop):
    """Between kills, so that they do not all fall while the last one's leases run out."""
    progress = "SELECT id, attempt, done, state FROM jobs_job ORDER BY id DESC LIMIT 20"
    with suppress(psycopg2.Error):
        before, deadline = lab.sql(progress), time.monotonic() + 2
        while lab.sql(progress) == before and time.monotonic() < deadline:
            stop.wait(0.1)


def _is_last_attempt(lab):
    with suppress(psycopg2.Error):
        return bool(lab.sql("SELECT id FROM jobs_job WHERE state = 'running' AND attempt = 3"))
    return False


def _strikes(lab, victims, helpers, rng, stop):
    """Kills for ever, and yields each victim's name. Shuffled rounds let even a short run strike all of them."""
    while True:
        for name in rng.sample(list(victims), len(victims)):
            _let_a_job_start(lab, stop)
            time.sleep(rng.uniform(0, 1.2))
            # Helpers come and go with the jobs, so they are struck as they turn up.
            if struck := rng.random() < 0.5 and strike_helper(helpers, rng):
                yield "helper"
            # Or no job that takes longer than the pause would end, and the later kinds would never run.
            sparing, deadline = rng.random() < 0.9, time.monotonic() + 120
            while sparing and _is_last_attempt(lab) and time.monotonic() < deadline:
                time.sleep(0.1)
                if not struck and (struck := strike_helper(helpers, rng)):
                    yield "helper"
            strike(*victims[name], rng)
            yield name


def run(folder, mode, kills, seed=1, reviews=REVIEWS):
    """Returns counts of what happened. Raises AssertionError if anything was lost."""
    rng, stop, struck = random.Random(seed), threading.Event(), Counter()
    with ExitStack() as stack:
        lab, victims, helpers = _set_up(stack, folder, mode)
        annotators = [Annotator(lab, name, seed) for name in lab.people if name.startswith("annotator")]
        Taker.open_round(lab, 4 * kills)
        takers = [Taker(lab, name) for name in lab.people if name.startswith("taker")]
        lead, studies = Lead(lab), Studies(lab, reviews)

        def repeat(action, pause):
            while not stop.wait(pause):
                action(patience=180)

        duties = [partial(lead.keep_jobs_going, stop), partial(studies.keep_going, stop)]
        duties += [partial(repeat, each.edit, 0.1) for each in annotators]
        duties += [partial(repeat, each.do_a_review, 0.7) for each in takers]
        with ThreadPoolExecutor(len(duties)) as pool:
            working, began = [pool.submit(duty) for duty in duties], time.monotonic()
            try:
                for name in islice(_strikes(lab, victims, helpers, rng, stop), kills):
                    struck[name] += 1
                    if any(each.done() for each in working):
                        break
                pace = round((time.monotonic() - began) / kills, 1)
            finally:
                stop.set()
        for each in working:
            each.result()
        wait_for(lambda: lead.ask("imports/"))
        failures = sum((each.failures for each in [*annotators, *takers, lead, studies]), Counter())
        assert set(failures) <= {"no reply", 503}, failures
        if mode == "laptop":
            assert lab.sql("PRAGMA integrity_check") == [("ok",)]
        return {
            "kills": dict(struck),
            "seconds a kill": pace,
            "edits confirmed": sum(annotator.verify() for annotator in annotators),
            "reviews finished in the open round": Taker.verify_all(lab, takers),
            "failed requests": dict(failures),
            **lead.verify(),
            **studies.summary(),
        }


def _set_up(stack, folder, mode):
    others = {}
    if mode == "team":
        others = {"PostgreSQL": services.postgresql(durable=True), "Redis": services.redis_server()}
    others = {name: stack.enter_context(server) for name, server in others.items()}
    lab = Lab(folder, *(server.url for server in others.values()), OPINIONATE_JOB_LEASE="2", OPINIONATE_CORES="2")
    lab.seed(ANNOTATORS, 100, TAKERS)
    ours = {"server": stack.enter_context(lab.server())}
    helpers = partial(_helper_processes, ours["server"])
    if mode == "team":
        ours["worker"] = stack.enter_context(lab.worker(processes=3, OPINIONATE_LOG="debug"))
        helpers = partial(_sharing_workers, ours["worker"])
    victims = {f"{name}, {part}": (ours[name], part) for name in ours for part in ("whole", "parent", "child")}
    return lab, victims | {name: (server, "whole") for name, server in others.items()}, helpers


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=120)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--reviews", type=int, default=REVIEWS, help="in each study")
    parser.add_argument("--mode", choices=["laptop", "team"])
    parser.add_argument("--keep", type=Path, help="a new folder in which to keep the logs")
    arguments = parser.parse_args()
    modes = [arguments.mode] if arguments.mode else ["laptop", "team"]
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(len(modes)) as processes:
        folder = arguments.keep or Path(scratch)
        options = arguments.kills, arguments.seed, arguments.reviews
        runs = {mode: processes.submit(run, folder / mode, mode, *options) for mode in modes}
        for mode, counts in runs.items():
            print(json.dumps({mode: counts.result()}, indent=1), flush=True)
