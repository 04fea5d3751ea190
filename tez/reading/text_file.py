"""A file of text, gzipped or not."""

import codecs
import gzip
import io
from collections.abc import Iterator
from pathlib import Path

import charset_normalizer

from tez.errors import TezError
from tez.reading.grid import LOADED
from tez.reading.limits import MAX_ROW_BYTES
from tez.reading.workspace import Workspace

# What Windows, Excel and banking systems write here. Each one added makes short files more often mistaken:
# cp1252 would take Uzbek Latin with a few Russian words, such as a total's label, for Western European.
ENCODINGS = ["utf_8", "utf_16", "cp1251", "cp866"]
_LINES_PER_REPORT = 50_000


def encoding_named(name: str) -> str:
    """As ENCODINGS spells it."""
    try:
        "a".encode(name)  # also refuses the codecs that are not for text
        return codecs.lookup(name).name.replace("-", "_")
    except (LookupError, TypeError, ValueError) as error:
        raise TezError(f"There is no text encoding {name!r}; try cp1251, cp1252, cp866 or utf-8") from error


def _decode(sample: bytes, named: str | None) -> tuple[str, str]:
    """The encoding and the text."""
    if named:
        try:
            return named, codecs.getincrementaldecoder(named)().decode(sample)
        except UnicodeError as error:
            raise TezError(f"it is not {named} text") from error
    text = charset_normalizer.from_bytes(sample, cp_isolation=ENCODINGS, threshold=1.0).best()
    if text is None:
        raise TezError("it is not a table in a known format or text encoding; save it as xlsx or CSV UTF-8")
    return text.encoding, str(text)


class TextFile:
    def __init__(self, path: Path, is_gzipped: bool, encoding: str | None) -> None:
        self.path = path
        self.is_gzipped = is_gzipped
        with gzip.open(path) if is_gzipped else path.open("rb") as stream:
            sample = stream.read(MAX_ROW_BYTES)
            self.is_large = len(sample) == MAX_ROW_BYTES
            while not sample[-1:].isascii() and (more := stream.read(2)):  # to the end of a character
                sample += more
        self.encoding, text = _decode(sample, encoding)
        self.head = text.lstrip("\ufeff")

    def lines(self, workspace: Workspace) -> Iterator[str]:
        size = self.path.stat().st_size
        with self.path.open("rb") as raw:
            stream = gzip.GzipFile(fileobj=raw) if self.is_gzipped else raw
            with io.TextIOWrapper(stream, self.encoding, newline="") as text:
                for number, line in enumerate(iter(lambda: text.readline(MAX_ROW_BYTES), "")):
                    if len(line) == MAX_ROW_BYTES:
                        raise TezError(
                            f"line {number + 1} is longer than the limit of {MAX_ROW_BYTES:,} characters"
                        )
                    if number % _LINES_PER_REPORT == 0:
                        workspace.report(0.8 * LOADED * raw.tell() / size)
                    yield line if number else line.lstrip("\ufeff")
