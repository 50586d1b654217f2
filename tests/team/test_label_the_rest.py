import re

from tests.serving import wait_for
from tests.team.annotators import Annotator
from tests.team.lab import table


def test_two_workers_label_the_rest_and_it_can_be_stopped_and_resumed(team):
    team.seed(finished=3)
    with team.server(), team.worker("one", OPINIONATE_LOG="debug"), team.worker("two", OPINIONATE_LOG="debug"):
        api = team.api()
        api.result(api.start_import(table("Inn", 1200, sentences=2)))
        job = api.json("suggestions/rest/", "POST", json={})
        wait_for(lambda: api.json("suggestions/rest/")["labelled"])
        assert api.delete("suggestions/rest/").status_code == 204 and api.ended(job)["state"] == "cancelled"
        assert api.json("suggestions/rest/")["labelled"] < 1204

        job = api.json("suggestions/rest/", "POST", json={})
        annotator = Annotator(team, "annotator0")
        annotator.edit()
        assert 0 < api.result(job)["reviews"] < 1204 and annotator.verify() == 1
        assert api.json("suggestions/rest/") == {"reviews": 1204, "labelled": 1204, "outdated": 0}
        assert api.get("download/", params={"who": "suggester"}).text.count('"kind":"suggestion"') == 1204
    for name in ("one", "two"):
        assert re.search(rf"(part of job|Job) {job['id']}\b", (team.folder / f"{name}.log").read_text())
