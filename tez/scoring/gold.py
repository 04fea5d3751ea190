"""Works out a case's right answers."""

from pathlib import Path

import duckdb

from tez.engine import run_plan
from tez.errors import TezError
from tez.plan.notation import parse_plan
from tez.plan.steps import Plan
from tez.scoring.cases import Case
from tez.scoring.judge import Rows
from tez.table import Table

_NO_EXTRAS = ("autoinstall_known_extensions", "autoload_known_extensions", "python_enable_replacements")


class Gold:
    """DuckDB reads the file afresh, so that a fault in Tez's own reading cannot hide in both answers."""

    def __init__(self, data: Path) -> None:
        self._connection = duckdb.connect(config={**dict.fromkeys(_NO_EXTRAS, False), "temp_directory": ""})
        try:
            self._connection.execute("CREATE TABLE t AS FROM read_csv(?, sample_size = -1)", [str(data)])
        except duckdb.Error as error:
            raise TezError(f"Cannot read {data}: {str(error).splitlines()[0]}") from error
        self._connection.execute("SET enable_external_access = false; SET lock_configuration = true")

    def answers(self, case: Case, table: Table) -> list[Rows]:
        """One result for each reading that is right."""
        if case.expect == "ask":
            return []
        try:
            results = [self._select(sql) for sql in case.sql]
            for written in case.plan:
                plan = parse_plan(written) if isinstance(written, str) else Plan.of(written)
                if not isinstance(plan, Plan):
                    raise TezError("it asks back; give the case `expect: ask` instead")
                results.append(list(run_plan(plan, table).rows))
        except (duckdb.Error, TezError) as error:
            raise TezError(f"The gold answer of {case.id} failed: {str(error).splitlines()[0]}") from error
        return results

    def close(self) -> None:
        self._connection.close()

    def _select(self, sql: str) -> Rows:
        statements = self._connection.extract_statements(sql)
        if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
            raise TezError("gold SQL must be a single SELECT")
        return self._connection.execute(statements[0]).fetchall()
