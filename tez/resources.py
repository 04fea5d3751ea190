"""Where Tez finds its own data and keeps the analyst's."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent
# A wheel carries the data inside the package; a checkout has it alongside.
_DATA_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent


def resource(relative: str) -> Path:
    """A file or folder under grammars/, domains/ or models/."""
    return _DATA_ROOT / relative


def home_folder() -> Path:
    """The analyst's state."""
    return Path(os.environ.get("TEZ_HOME") or platformdirs.user_data_path("tez", appauthor=False))


def models_folder() -> Path:
    """Built models, and anything else that can be made again."""
    return Path(os.environ.get("TEZ_MODELS") or platformdirs.user_cache_path("tez", appauthor=False))
