"""Runs a suite's tables and keeps the record."""

from collections.abc import Collection, Iterator
from contextlib import closing
from pathlib import Path

from tez.errors import TezError
from tez.planner.models import find_model
from tez.reading import open_table
from tez.scoring import trial
from tez.scoring.cases import Case
from tez.scoring.freezing import verified_seal
from tez.scoring.gold import Gold
from tez.scoring.lines import append_line, drop_unfinished_line
from tez.scoring.records import Record, read_records
from tez.scoring.suite import SuiteTable, check_tables, digest, find_tables
from tez.session import Session
from tez.table import Glossary


class Run:
    """Iterating yields each case's record, with its wording. Only the file leaves out a frozen suite's."""

    def __init__(
        self,
        folder: Path,
        tables: Collection[str] = (),
        model: str | Path | None = None,
        record: Path | None = None,
        replay: Path | None = None,
        resume: bool = False,
        spends: bool = False,
    ) -> None:
        self.name = folder.resolve().name
        self.seal = verified_seal(folder)
        self._is_spent = self.seal is not None and (self.seal.spent or spends)
        self.chosen = find_model(model)
        self._stored = {each.id: each for each in read_records(replay)} if replay else {}
        if replay and not self._stored:
            raise TezError(f"{replay} has no records to replay")
        self.tables = find_tables(folder, tables or {each.table for each in self._stored.values()})
        check_tables(self.tables)
        self.cases = {case.id: case for table in self.tables for case in table.cases}
        if self._stored:
            self._check_replayable()
        self.model = next((each.model for each in self._stored.values()), self.chosen.sha256)
        self._record = record
        self._done = self._resumed(record, resume) if record and record.exists() else {}

    @property
    def is_replay(self) -> bool:
        return bool(self._stored)

    def __len__(self) -> int:
        return len(self.cases)

    def __iter__(self) -> Iterator[Record]:
        for table in self.tables:
            yield from (self._done[case.id] for case in table.cases if case.id in self._done)
            if left := [case for case in table.cases if case.id not in self._done]:
                yield from self._run_table(table, left)

    def _run_table(self, table: SuiteTable, cases: list[Case]) -> Iterator[Record]:
        origin = self._origin(table)
        # Not tez.open: the analyst's confirmed questions must neither help a run nor learn from it.
        with Session(open_table(table.data, table.glossary or Glossary()), self.chosen.source) as session:
            with closing(Gold(table.data)) as gold:
                answers = [gold.answers(case, session.table) for case in cases]
            # Loaded here, so that a damaged model stops the run and does not fail every case.
            _ = session.reviewer
            if not self.is_replay:
                session.prepare()
            for case, right in zip(cases, answers, strict=True):
                record = trial.judged(case, self._attempt(session, case), right, session, origin)
                if self._record:
                    append_line(self._record, trial.without_words(record) if self.seal else record)
                yield record

    def _attempt(self, session: Session, case: Case) -> trial.Attempt:
        try:
            if self.is_replay:
                return trial.replay(session, case, self._stored[case.id])
            return trial.ask(session, case)
        except Exception as error:  # a crash is a failed case, and the other cases still count
            return trial.Attempt(None, error=f"{type(error).__name__}: {error}")

    def _origin(self, table: SuiteTable) -> trial.Origin:
        frozen = self.seal.hash if self.seal else None
        table_hash = digest(table.hashes)
        return trial.Origin(
            self.model, self.name, table.name, table_hash, frozen, self._is_spent, self.is_replay
        )

    def _check_replayable(self) -> None:
        for case in self.cases.values():
            stored = self._stored.get(case.id)
            if stored is None:
                raise TezError(
                    f"The stored run lacks {case.id}: finish it with --resume, or choose a --table"
                )
            if stored.frozen and stored.frozen != (self.seal and self.seal.hash):
                raise TezError("The stored run is of a frozen suite, and this is not that suite")
            if stored.text and stored.text != case.text:
                raise TezError(f"{case.id} was reworded after the stored run: run it live")

    def _resumed(self, path: Path, resume: bool) -> dict[str, Record]:
        if not resume:
            raise TezError(f"{path} exists: pass --resume to go on with it, or name another file")
        drop_unfinished_line(path)
        origins = {table.name: vars(self._origin(table)) for table in self.tables}
        done = read_records(path)
        for record in done:
            origin = origins.get(record.table, {"model": self.model, "suite": self.name})
            if any(getattr(record, name) != value for name, value in origin.items() if name != "spent"):
                raise TezError(f"Cannot resume {path}: it was made with another model, suite or kind of run")
        return {record.id: record for record in done}
