"""What the app remembers between runs: its language, its theme and the files opened lately."""

import json
import locale
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from tez.language.tokens import LANGUAGES, Language
from tez.resources import home_folder
from tez.tui.interface import templates

_RECENT_FILES = 8


def _system_language() -> Language:
    name = (locale.setlocale(locale.LC_CTYPE) or "").lower()
    prefixes = [
        (prefix, each) for each in LANGUAGES for prefix in templates(each)["language.locales"].split()
    ]
    fitting = [(len(prefix), language) for prefix, language in prefixes if name.startswith(prefix)]
    return max(fitting)[1] if fitting else "en"


@dataclass
class Preferences:
    language: Language = field(default_factory=_system_language)
    theme: str = "tez"
    recent: list[str] = field(default_factory=list)

    @classmethod
    def load(cls) -> Self:
        """A missing or damaged file gives the defaults."""
        with suppress(OSError, ValueError, TypeError, KeyError):
            stored = json.loads((home_folder() / "app.json").read_text(encoding="utf-8"))
            if stored["language"] in LANGUAGES:
                return cls(stored["language"], str(stored["theme"]), [str(path) for path in stored["recent"]])
        return cls()

    def save(self) -> None:
        with suppress(OSError):  # a read-only home costs only the remembering
            home_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            (home_folder() / "app.json").write_text(json.dumps(asdict(self), indent=2), encoding="utf-8")

    def remember(self, path: Path) -> None:
        self.recent = list(dict.fromkeys([str(path.resolve()), *self.recent]))[:_RECENT_FILES]
        self.save()
