"""Label the rest with one worker and with two, on PostgreSQL and Redis.

`python -m benchmarks.labelling 50000` takes another number of reviews.
"""

import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from tests.team import services
from tests.team.lab import Lab, table

REVIEWS = 5000
TAUGHT = 20


def measure(reviews: int = REVIEWS) -> dict[str, object]:
    found: dict[str, object] = {}
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="opinionate-bench-")))
        servers = [services.postgresql(durable=True), services.redis_server()]
        lab = Lab(folder, *(stack.enter_context(server).url for server in servers)).seed(0, TAUGHT)
        stack.enter_context(lab.server())
        api, workers, seconds = lab.api(), [], list[float]()
        with lab.worker("first worker"):  # its own, or the memory that it keeps would be charged to labelling
            assert api.ended(api.start_import(table("Inn", reviews, sentences=8)), 3600)["state"] == "done"
            api.result(api.json("suggestions/train/", "POST"))
        for name in ("one worker", "two workers"):
            workers.append(stack.enter_context(lab.worker(name)))
            lab.sql("DELETE FROM corpus_prediction")
            start, peak = time.perf_counter(), 0
            job = api.json("suggestions/rest/", "POST", json={})
            while (job := api.json(f"jobs/{job['id']}/"))["state"] in ("queued", "running"):
                peak = max(peak, *(each.memory_info().rss for worker in workers for each in worker.family()))
                time.sleep(0.25)
            seconds.append(time.perf_counter() - start)
            assert job["result"].get("reviews") == reviews, job
            found[f"{reviews:,} reviews of 130 words, {name} (s)"] = round(seconds[-1], 1)
            found[f"the largest process meanwhile, {name} (MB)"] = peak // 2**20
    return found | {"two workers' time as a share of one's": round(seconds[1] / seconds[0], 2)}


if __name__ == "__main__":
    for figure, value in measure(*map(int, sys.argv[1:])).items():
        print(f"{figure:<60} {value}")
