"""Turns annotators' work into gold. docs/architecture.md follows one review through these modules."""

from agreement.merging.gold import Adjudication

__all__ = ["Adjudication"]
