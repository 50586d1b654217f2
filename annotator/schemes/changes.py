"""Changes a project's scheme. The change is only recorded: `corpus.store.scheme_history` has the reviews follow."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import blake2b
from itertools import chain
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec.structs import replace

from annotator.accounts.models import Member
from annotator.schemes import catch_up
from annotator.schemes.stranded import Drop, Tally, WouldStrand
from corpus.errors import Conflict, Refusal
from corpus.jobs import queue
from corpus.jobs.models import Job
from corpus.models import Project
from corpus.scheme import definition as schemes
from corpus.scheme.changes import SchemeChange
from corpus.scheme.definition import Scheme
from corpus.scheme.renames import Rename, Renaming
from corpus.store import scheme_history
from corpus.store.locks import scheme_lock
from corpus.structure import MAX_NAME_LENGTH

if TYPE_CHECKING:  # Celery stays out of the web process
    from corpus.jobs.running import Run

MAX_SIZE = 500_000  # bytes of JSON; the editor loads the scheme with every page
PATIENCE = 500  # reviews counted within a request
LAST_FEW = 20  # reviews counted again while saves are held off
TASK = "annotator.schemes.tasks.count_and_change"
MOVED_ON = "Someone has changed the scheme since you opened it. Look at it again first."
_KEY = re.compile(r"(shift\+)?[a-z0-9]")
_COLOUR = re.compile(r"#[0-9a-fA-F]{6}")


class Proposal(msgspec.Struct, frozen=True):
    """What a lead asks for: the renames, the scheme after them, and which stranded annotations may go."""

    renames: Sequence[Rename]
    scheme: Scheme
    drops: Sequence[Drop] = ()
    based_on: str = ""  # the `version` of the scheme


def version(text: str) -> str:
    """Sent back with a change, to show what it was based on."""
    return blake2b(text.encode(), digest_size=8).hexdigest()


def propose(lead: Member, proposal: Proposal, form: Any = None) -> Job | None:
    """Makes the change, or returns the job that will once it has counted. The job keeps a page's `form` for it."""
    project = lead.project
    change = _checked(project, proposal)
    worked = project.sets.values("review").distinct()
    if not change.misfits.possible() or not worked[PATIENCE:].exists():
        change_scheme(project, proposal, lead)
        return None
    given = msgspec.to_builtins(replace(proposal, based_on=version(project.scheme_json)))
    return queue.start(
        project, lead.name, "Counting the annotations that this affects", TASK, proposal=given, form=form
    )


def change_scheme(project: Project, proposal: Proposal, lead: Member | None = None, run: "Run | None" = None) -> None:
    """Raises WouldStrand if annotations that fit the scheme would not fit the new one, and may not be dropped."""
    change, counted_under = _checked(project, proposal), project.scheme_version
    is_harmless = not change.misfits.possible()
    with scheme_lock(project) if is_harmless else _counted(Tally(project, change, lead), proposal.drops, run):
        if project.scheme_version != counted_under or project.scheme != change.old:
            raise Conflict(MOVED_ON)
        if run:
            run.check()
            run.update(result={"changed": True})
        scheme_history.record(project, change)
    catch_up.start(project)


@contextmanager
def _counted(tally: Tally, drops: Sequence[Drop], run: "Run | None") -> Iterator[None]:
    """A transaction in which nothing would be stranded. Only the last few reviews are counted inside it."""
    tally.skip_unassigned()
    while True:
        tally.count(tally.due(), run.progress if run else None)
        if found := tally.undecided(drops):
            raise WouldStrand(found)
        with scheme_lock(tally.project):
            due = tally.due()
            if len(due) > LAST_FEW:
                continue
            tally.count(due)
            if due and (found := tally.undecided(drops)):
                raise WouldStrand(found)
            yield
            return


def _checked(project: Project, proposal: Proposal) -> SchemeChange:
    if proposal.based_on not in ("", version(project.scheme_json)):
        raise Conflict(MOVED_ON)
    old, new = project.scheme, proposal.scheme
    renaming = Renaming(old, proposal.renames)
    if new.evaluation == old.evaluation:
        new = replace(new, evaluation=renaming.scheme().evaluation)
    _check(old, new)
    for drop in proposal.drops:
        if not drop.exists(old):
            raise Refusal(f"The scheme does not have {drop.in_words(old)}.")
    return SchemeChange(renaming, new, [drop.place for drop in proposal.drops if drop.count is not None])


def _check(old: Scheme, new: Scheme) -> None:
    schemes.check(new)
    if not new.has_labels and not new.spans:
        raise Refusal("A scheme needs a span type, or an attribute of reviews or of sentences.")
    if len(msgspec.json.encode(new)) > MAX_SIZE:
        raise Refusal(f"A scheme can be at most {MAX_SIZE:,} characters long.")
    for name in set(_names(new)).difference(_names(old)):
        if len(name) > MAX_NAME_LENGTH or not name.isprintable():
            raise Refusal(f"The name “{name[:40]}” must be one line of at most {MAX_NAME_LENGTH} characters.")
    if loose := sorted(_loose_definitions(new) - _loose_definitions(old)):
        raise Refusal(f"The scheme defines “{loose[0]}”, which is not a value of that attribute.")
    for key in {each.key for each in new.shortcuts} - {each.key for each in old.shortcuts}:
        if not _KEY.fullmatch(key):
            raise Refusal(f"“{key}” cannot be a key. Use a small letter or a digit, alone or as in shift+t.")
    for colour in {kind.colour for kind in new.spans} - {"", *[kind.colour for kind in old.spans]}:
        if not _COLOUR.fullmatch(colour):
            raise Refusal(f"“{colour}” is not a colour such as #1d4ed8.")


def _names(scheme: Scheme) -> Iterator[str]:
    yield from scheme.types
    yield from (role.name for kind in scheme.spans for role in kind.links)
    for each in chain(*scheme.owners.values()):
        yield from (each.name, *each.values)


def _loose_definitions(scheme: Scheme) -> set[str]:
    return {name for each in chain(*scheme.owners.values()) for name in each.definitions.keys() - each.definable}
