"""Seals a suite, so that it can neither change nor be learned from unnoticed."""

from pathlib import Path

from pydantic import BaseModel

from tez.errors import TezError
from tez.scoring.lines import naming_faults
from tez.scoring.suite import check_tables, digest, file_hashes, find_tables

SEAL = "frozen.json"


class Seal(BaseModel):
    files: dict[str, str]
    spent: bool = False  # its errors have been seen

    @property
    def hash(self) -> str:
        """Made from each table's hash, as a run's is, so that the two agree."""
        tables: dict[str, dict[str, str]] = {}
        for name, sha256 in self.files.items():
            tables.setdefault(name.partition("/")[0], {})[name] = sha256
        return digest({table: digest(files) for table, files in tables.items()})


def new_seal(folder: Path) -> Seal:
    if (folder / SEAL).exists():
        raise TezError(f"{folder} is already frozen")
    tables = find_tables(folder)
    check_tables(tables)
    return Seal(files=file_hashes(tables))


def write_seal(folder: Path, seal: Seal) -> None:
    with naming_faults(folder / SEAL):
        (folder / SEAL).write_text(seal.model_dump_json(indent=2) + "\n", encoding="utf-8", newline="\n")


def verified_seal(folder: Path) -> Seal | None:
    """None for a development suite. A frozen suite that has changed is refused."""
    if not (folder / SEAL).exists():
        return None
    with naming_faults(folder / SEAL):
        seal = Seal.model_validate_json((folder / SEAL).read_bytes())
    if changed := sorted({name for name, _ in seal.files.items() ^ file_hashes(find_tables(folder)).items()}):
        raise TezError(f"{folder} has changed since it was frozen ({', '.join(changed)}): restore it")
    return seal


def refuse_frozen(path: Path, purpose: str) -> None:
    """Raises if the path is a frozen suite, lies inside one, or holds one."""
    path = path.resolve()
    for seal in (*(each / SEAL for each in path.parents), *path.rglob(SEAL)):
        if seal.is_file():
            raise TezError(f"{seal.parent} is a frozen suite, which {purpose} must not read")
