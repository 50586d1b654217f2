"""Installs the product away from the checkout, and runs a small study on it: `python -m tests.installed`.

It does so from a wheel of the working tree, and from a git URL, which gives the last commit.
"""

import io
import json
import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import requests

from tests.examples import NEITHER, OPINION, USUAL
from tests.serving import serving, wait_for
from tests.team.lab import API, ROOT

PASSWORD = "a long pass phrase"
TABLE = "id,topic,text\nr1,Inn,The soup was superb. It came in a bowl.\nr2,Inn,The view was superb. We came by bus.\n"


def install(source, folder):
    """From "wheel" or "git", alone in a new environment. Returns the options with which `serving` starts it."""

    def uv(*arguments):
        subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True, cwd=folder)

    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        uv("build", "--out-dir", folder, ROOT)
        (package,) = folder.glob("*.whl")
    uv("venv", "--python", sys.executable, "clean")
    uv("pip", "install", "--python", "clean", package)
    env = {"OPINIONATE_HOME": str(folder / "home"), "DATABASE_URL": "", "REDIS_URL": "", "PYTHONPATH": ""}
    return {"env": env, "command": [folder / "clean" / "bin" / "opinionate"], "cwd": folder}


def join(url, link, name):
    """Makes an account with a one-time link, as a browser would, and returns the API with a token of theirs."""
    with requests.Session() as browser:
        browser.trust_env = False
        browser.get(link).raise_for_status()
        form = {"username": name, "password1": PASSWORD, "password2": PASSWORD}
        reply = browser.post(link, form, headers={"X-CSRFToken": browser.cookies["csrftoken"]}, allow_redirects=False)
        assert reply.status_code == 302, reply.text
        headers = {"X-CSRFToken": browser.cookies["csrftoken"]}
        token = browser.post(f"{url}/api/tokens/", json={"name": "study"}, headers=headers).json()["secret"]
    return API(f"{url}/api/projects/study/", token)


def annotate(api, strength):
    """All that is open to them: "superb" is an opinion, and the other sentence is neutral."""
    while work := api.json("sets/next/")["set"]:
        if work["step"] == "sentence":
            pairs = zip(work["sentences"], [OPINION, NEITHER], strict=True)
            changes = [{"item": "sentence", "id": each["id"], "after": {"attrs": label}} for each, label in pairs]
        else:
            start, attrs = work["text"].index("superb"), USUAL["opinionexpression"] | {"strength": strength}
            span = {"id": "s1", "type": "opinionexpression", "at": [[start, start + 6]], "attrs": attrs}
            changes = [{"item": "span", "id": "s1", "after": span}]
        api.json(f"sets/{work['id']}/edits/", "POST", json={"batch": work["step"], "changes": changes})
        assert api.json(f"sets/{work['id']}/finish/", "POST")["problems"] == []


def adjudicate(lead):
    wait_for(lambda: lead.json("adjudication/")["open"] == 2)
    for entry in list(lead.listed("adjudication/reviews/")):
        path = f"adjudication/reviews/{entry['review']}/"
        state = lead.json(f"{path}?names=true")
        (dispute,) = state["disputes"]
        (letter,) = (each["letter"] for each in state["annotators"] if each["name"] == "b")
        lead.json(f"{path}decisions/", "POST", json={"dispute": dispute["key"], "take": [letter]})
        assert lead.json(f"{path}finish/", "POST")["phase"] == "finished"


def run_study(url, first_link):
    lead = join(url, first_link, "lead")
    lead.json(f"{url}/api/projects/", "POST", json={"name": "Study"})
    assert lead.result(lead.start_import(TABLE))["reviews"] == 2
    a, b = (join(url, lead.json("members/", "POST", json={"name": name})["link"], name) for name in "ab")
    lead.json("rounds/", "POST", json={"people": ["a", "b"]})
    for api, strength in [(a, "average"), (b, "strong")] * 2:  # labels, and then spans
        annotate(api, strength)

    report = lead.result(lead.start_report())["report"]
    (pair,) = lead.json(f"reports/{report}/download/json/")["pairs"]
    assert (pair["reviews"], pair["sentence"]["opinionated"]["kappa"]) == (2, 1)

    adjudicate(lead)
    release = lead.result(lead.json("releases/", "POST", json={"name": "1.0"}))["release"]
    with zipfile.ZipFile(io.BytesIO(lead.get(f"releases/{release}/file/").content)) as archive:
        lines = archive.read(next(name for name in archive.namelist() if name.endswith("gold.jsonl"))).splitlines()
    spans = [span for line in lines for gold in json.loads(line)["annotations"] for span in gold["spans"]]
    assert [span["attrs"]["strength"] for span in spans] == ["strong", "strong"]


def check(source, folder):
    log = folder / "server.log"
    with serving(log, **install(source, folder)) as url:
        try:
            run_study(url, wait_for(lambda: re.search(r"http://\S+/link/\S+", log.read_text()))[0])
            assert "Traceback" not in log.read_text()
        except BaseException:
            print(log.read_text(), file=sys.stderr)
            raise


if __name__ == "__main__":
    for source in sys.argv[1:] or ["wheel", "git"]:
        with tempfile.TemporaryDirectory() as scratch:
            check(source, Path(scratch))
        print(f"Installed from {source}, it ran the study.")
