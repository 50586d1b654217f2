"""Short ways for a lead to change the scheme, on the pages and through the API."""

import html
import re

import msgspec
from django.urls import reverse

from annotator.workflow import saves
from corpus import edits
from corpus.scheme.definition import default_scheme
from corpus.scheme.places import attributes_of, links_of
from corpus.scheme.renames import Rename

OPINION = "opinionexpression"
MEDIUM = Rename(OPINION, "strength", "average", to="medium")


def every_rename(scheme):
    for owner in scheme.owners:
        for attribute in attributes_of(scheme, owner):
            yield Rename(owner, attribute.name, to=f"{attribute.name}′")
            yield from (Rename(owner, attribute.name, value, to=f"{value}′") for value in attribute.values)
        yield from (Rename(owner, link=role.name, to=f"{role.name}′") for role in links_of(scheme, owner))
    yield from (Rename(name, to=f"{name}′") for name in scheme.types)


RENAMES = list(every_rename(default_scheme()))


def patch(study, **change):
    reply = study.client(study.lead).patch(reverse("schemes:api_scheme", args=["hotels"]), msgspec.to_builtins(change))
    study.project.refresh_from_db()
    return reply


def consent(stranded):
    """The `drop` that answers a refusal."""
    return [{**each["place"], "count": each["count"]} for each in stranded]


def post(study, route, query="", **fields):
    url = f"{reverse(f'schemes:{route}', args=['hotels'])}?{query}"
    reply = study.client(study.lead).post(url, fields, format="multipart")
    study.project.refresh_from_db()
    return reply


def offered(reply, words):
    return html.unescape(re.search(f'<option value="([^"]+)">{words}', reply.text)[1])


def strengths(study, rows, **more):
    was, value = zip(*rows, strict=True)
    return post(study, "attribute", f"type={OPINION}&name=strength", name="strength", was=was, value=value, **more)


def opinion(study, key="r1"):
    return next(each for each in study.review(key).annotators[0].spans if each.id == "clean")


def undo(study, member, set_id):
    """Undoes the last edit as the editor does, from the history that the API lists."""
    listed = study.client(member).get(reverse("editor:api_edits", args=["hotels", set_id])).json()["results"]
    changes = msgspec.convert(next(each["changes"] for each in listed if each["changes"]), list[edits.Change])
    saves.save(member, set_id, "undo", edits.inverse(changes))
