"""The API behind the editor: open a set, change it, list its history, finish or reopen it, and find the next."""

from contextlib import nullcontext
from typing import Any, TypeVar

import msgspec
from django.db import transaction
from django.http import QueryDict
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator.accounts.models import Member, Role
from annotator.editor import choices, history, own_reviews, payloads
from annotator.editor.outboxes import outbox_of
from annotator.editor.sets import open_set
from annotator.web.access import ProjectAPIView
from annotator.web.described import described
from annotator.workflow import gateway, pool, saves, steps, veils
from corpus import stages
from corpus.edits import Change
from corpus.errors import Refusal

Payload = TypeVar("Payload", bound=msgspec.Struct)


def parsed(kind: type[Payload], data: Any) -> Payload:
    """A request's JSON, or its form or query string, in which every value is text."""
    is_form = isinstance(data, QueryDict)
    given = {name: value for name, value in data.items() if value} if is_form else data
    try:
        return msgspec.convert(given, kind, strict=not is_form)
    except msgspec.ValidationError as error:
        raise Refusal(f"The request is not valid: {error}.") from None


class EditorView(ProjectAPIView):
    role = Role.ANNOTATOR


class OwnReviewsView(EditorView):
    @extend_schema(
        operation_id="projects_sets_list",
        parameters=[described(payloads.OwnFilters)],
        responses=described(payloads.OwnReview)(many=True),
    )
    def get(self, request: Request, slug: str) -> Response:
        """Your own sets, with their steps and flags. Those that you worked on last come first."""
        chosen = own_reviews.chosen(self.member, parsed(payloads.OwnFilters, request.query_params))
        return self.get_paginated_response(own_reviews.listed(self.member, self.paginate_queryset(chosen) or []))


class ChoicesView(EditorView):
    @extend_schema(responses=described(payloads.Choice)(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The values that you gave in the reviews that you edited last, the oldest first."""
        return Response(choices.recent(self.member))


class SetView(EditorView):
    @extend_schema(parameters=[described(payloads.SetQuery)], responses=described(payloads.AnnotationSet))
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """One annotation set, with its review."""
        return Response(open_set(self.member, pk, parsed(payloads.SetQuery, request.query_params).scheme_version))


class NextView(EditorView):
    @extend_schema(parameters=[described(payloads.NextQuery)], responses=described(payloads.Next))
    def get(self, request: Request, slug: str) -> Response:
        """The set that you should annotate next, of those that you have."""
        asked = parsed(payloads.NextQuery, request.query_params)
        return self._next(steps.next_set(self.member, asked.after), asked, asked.with_left)

    @extend_schema(request=described(payloads.SetQuery), responses=described(payloads.Next))
    def post(self, request: Request, slug: str) -> Response:
        """The same, but if you have none you take a review from an open round."""
        asked = parsed(payloads.SetQuery, request.data)
        return self._next(steps.go_on(self.member), asked)

    def _next(self, pk: int | None, asked: payloads.SetQuery, with_left: bool = True) -> Response:
        following = open_set(self.member, pk, asked.scheme_version) if pk else None
        if not with_left:
            return Response(payloads.Next(following))
        left = steps.to_do(self.member).count()
        return Response(payloads.Next(following, left and left + pool.places(self.member)))


class EditsView(EditorView):
    @extend_schema(responses=described(payloads.Edit)(many=True))
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """The set's history, newest first."""
        edits = gateway.history(self.member, pk).values(*payloads.Edit.__struct_fields__)
        page = self.paginate_queryset(edits) or []
        if gateway.locate(self.member, pk).veiled:
            for edit in page:
                edit["changes"] = veils.outgoing(pk, msgspec.convert(edit["changes"], list[Change]))
        return self.get_paginated_response(page)

    @extend_schema(request=described(payloads.Batch), responses=described(payloads.Saved))
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Apply a batch of changes, all or nothing. The reply has them as they took effect; a conflict is a 409."""
        batch = parsed(payloads.Batch, request.data)
        if batch.trial or batch.if_current:
            saves.writable(self.member, pk)
        if batch.if_current and self._is_behind(pk, batch):
            return Response(payloads.Saved([], behind=True))
        with transaction.atomic() if batch.trial else nullcontext():
            changes = saves.save(self.member, pk, batch.batch, batch.changes, batch.action, batch.scheme_version)
            if batch.trial:
                transaction.set_rollback(True)
        return Response(payloads.Saved(changes, self._is_behind(pk, batch)))

    def _is_behind(self, pk: int, batch: payloads.Batch) -> bool:
        if batch.seen is None:
            return False
        old_scheme = batch.scheme_version not in (None, self.project.scheme_version)
        return old_scheme or history.last(pk, besides=batch.batch) != batch.seen


class FinishView(EditorView):
    @extend_schema(responses=described(payloads.Problems))
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """What stands in the way of finishing the set's current step."""
        stored = gateway.open_set(self.member, pk, tokens=False)
        return Response(payloads.Problems(stages.gaps(self.project.scheme, stored.review, stored.work(pk))))

    @extend_schema(request=described(payloads.Finish), responses=described(payloads.Finished))
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Finish the current step. If `problems` is not empty, nothing has changed."""
        asked = parsed(payloads.Finish, request.data)
        problems = steps.finish(self.member, pk, asked.step)
        following = None if problems else steps.go_on(self.member, pk)
        opened = open_set(self.member, following, asked.scheme_version) if following and asked.with_next else None
        return Response(payloads.Finished(problems, following, opened))


class ReopenView(EditorView):
    @extend_schema(request=described(payloads.Reopen), responses={204: None})
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Reopen a finished stage."""
        steps.reopen(self.member, pk, parsed(payloads.Reopen, request.data).stage)
        return Response(status=204)


class OutboxesView(APIView):
    @extend_schema(responses=described(payloads.Outbox)(many=True))
    def get(self, request: Request) -> Response:
        """The names under which a browser keeps your waiting edits, one for each of your projects."""
        members = Member.objects.filter(user=request.user.pk, active=True).select_related("project")
        return Response([outbox_of(member) for member in members])
