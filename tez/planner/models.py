"""From what `--model` says to the model that it names."""

import os
import re
from pathlib import Path

from tez.planner.store import Adapter
lazy from tez.planner.general.files import GgufFile
lazy from tez.planner.general.model import GeneralModel
lazy from tez.planner.general.server import served_model

type Model = Adapter | GeneralModel

_URL = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]+://")
_HUB_FILE = re.compile(r"(\w[\w.-]*/\w[\w.-]*):(.+)", re.ASCII)


def find_model(source: str | Path | None = None, download: bool = True) -> Model:
    """Tez's own model, or a model folder, a GGUF file, a Hugging Face `repo:file` or a llama-server's URL."""
    if not source or os.path.isdir(source):  # noqa: PTH112  (Path raises for a name that no file can have)
        return Adapter.find(source)
    if _URL.match(str(source)):
        return served_model(str(source))
    on_hub = _HUB_FILE.fullmatch(source) if isinstance(source, str) else None
    return GgufFile.from_hub(on_hub[1], on_hub[2], download) if on_hub else GgufFile.on_disk(Path(source))
