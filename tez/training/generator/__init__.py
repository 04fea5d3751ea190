"""Composes questions and their plans about an invented table from domains/training/phrasing."""

from tez.training.generator.fields import LANGUAGES
from tez.training.generator.questions import generate

__all__ = ["LANGUAGES", "generate"]
