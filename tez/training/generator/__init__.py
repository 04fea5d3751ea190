"""Composes questions and their plans about an invented table from domains/training/phrasing."""

from tez.training.generator.questions import LANGUAGES, generate

__all__ = ["LANGUAGES", "generate"]
