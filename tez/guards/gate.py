"""Holds plans that are too likely to be wrong, by a calibration made on development runs."""

import math
from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel, ValidationError

from tez.errors import TezError
from tez.guards.reasons import Reason

CALIBRATION = "calibration.json"


class Calibration(BaseModel):
    """Confidence is the logistic function of the signals' weighted sum."""

    model: str  # the SHA-256 of the weights that it was made for
    bias: float
    weights: dict[str, float]
    threshold: float
    rule: str = ""  # how the threshold was chosen

    def confidence(self, signals: Mapping[str, float]) -> float:
        total = self.bias + sum(weight * signals.get(name, 0.0) for name, weight in self.weights.items())
        return 1 / (1 + math.exp(-max(total, -50)))


def load_calibration(path: Path, model: str) -> Calibration | None:
    if not path.is_file():
        return None
    try:
        calibration = Calibration.model_validate_json(path.read_bytes())
    except (OSError, ValidationError) as error:
        raise TezError(f"{path} is damaged: delete it and run `tez suite calibrate`") from error
    return calibration if calibration.model == model else None


def gate(confidence: float, calibration: Calibration | None) -> list[Reason]:
    if calibration is None:
        return [Reason("uncalibrated", {}, "gate")]
    if confidence < calibration.threshold:
        return [Reason("low_confidence", {"confidence": f"{confidence:.0%}"}, "gate")]
    return []
