"""Splitting and merging sentences through the API."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.sentences import boundaries
from annotator.sentences.outline import Sentence, sentences_of
from annotator.web.access import ProjectAPIView
from annotator.web.described import described
from annotator.web.rest import validated


class SplitSerializer(serializers.Serializer[Any]):
    offset = serializers.IntegerField(help_text="The character of the review at which the second part starts.")


class SentencesView(ProjectAPIView):
    @extend_schema(responses=described(Sentence)(many=True))
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """A review's sentences, where each can be split, and who flagged it as wrongly cut."""
        return self.get_paginated_response(self.paginate_queryset(sentences_of(self.member, pk)[1]))


class SplitView(ProjectAPIView):
    @extend_schema(request=SplitSerializer, responses={204: None})
    def post(self, request: Request, slug: str, pk: int, sentence: int) -> Response:
        """Split a sentence. Both parts get new ids, and their labels go back for a decision."""
        boundaries.split(self.member, pk, sentence, validated(SplitSerializer, request.data)["offset"])
        return Response(status=204)


class MergeView(ProjectAPIView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, slug: str, pk: int, sentence: int) -> Response:
        """Merge a sentence with the next. The result gets a new id, and its labels go back for a decision."""
        boundaries.merge(self.member, pk, sentence)
        return Response(status=204)
