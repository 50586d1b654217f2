"""Finds the cycles among references, in time that is linear in the links and with no recursion."""

from collections import defaultdict
from collections.abc import Mapping, Sequence


def on_cycles(links: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """The keys from which links lead back to them, each with a name that all keys on its cycles share.

    This is Kosaraju's search for strongly connected components.
    """
    if _all_lead_back(links):
        return {}
    sources = defaultdict(list)
    for key, ends in links.items():
        for end in ends:
            sources[end].append(key)
    found: dict[str, str] = {}
    assigned = set()
    for first in reversed(_in_order_of_leaving(links)):
        if first in assigned:
            continue
        assigned.add(first)
        component = [first]
        for key in component:
            fresh = {source for source in sources[key] if source not in assigned}
            assigned |= fresh
            component += fresh
        if len(component) > 1 or first in links.get(first, ()):
            found |= dict.fromkeys(component, first)
    return found


def _all_lead_back(links: Mapping[str, Sequence[str]]) -> bool:
    """Whether no link leads to its own key or a later one, as is usual for references in a text."""
    to_come = set(links)
    for key, ends in links.items():
        if not to_come.isdisjoint(ends):
            return False
        to_come.remove(key)
    return True


def _in_order_of_leaving(links: Mapping[str, Sequence[str]]) -> list[str]:
    """The keys in the order in which a depth-first search is done with them."""
    order, seen = [], set()
    due = [(key, False) for key in links]
    while due:
        key, leaving = due.pop()
        if leaving:
            order.append(key)
        elif key not in seen:
            seen.add(key)
            due.append((key, True))
            due += [(end, False) for end in links.get(key, ())]
    return order
