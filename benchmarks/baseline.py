"""What a user would set up in place of Tez: a stock chat model writing SQL, its prefix cached."""

import time
from collections.abc import Sequence
from pathlib import Path

from llama_cpp import Llama

from tez.planner.runtime import thread_count
from tez.reading import open_table
from tez.scoring.cases import Case
from tez.scoring.suite import SuiteTable
from tez.table import Glossary, quote_name

_CONTEXT, _LONGEST_QUERY = 4096, 200  # tokens
_LISTED_VALUES = 12
_SQL_TYPES = {"number": "DOUBLE", "date": "DATE", "text": "VARCHAR"}


def instructions(suite_table: SuiteTable) -> str:
    table = open_table(suite_table.data, suite_table.glossary or Glossary())
    table.close()
    lines = ["Answer each question with one DuckDB SQL query and nothing else.", "CREATE TABLE t ("]
    for column in table.columns:
        values = ", ".join(map(str, column.values)) if len(column.values) <= _LISTED_VALUES else ""
        lines.append(f"  {quote_name(column.name)} {_SQL_TYPES[column.kind]},{values and f' -- {values}'}")
    lines.append(");")
    lines += [f"{name} is also called {', '.join(words)}" for name, words in table.glossary.columns.items()]
    lines += [
        f"{', '.join(term.words)}: {term.column} {term.op} {term.value}" for term in table.glossary.terms
    ]
    return "\n".join(lines)


def time_baseline(model: Path, sample: Sequence[tuple[SuiteTable, Sequence[Case]]]) -> dict[str, float]:
    """Seconds to write each query. Loading, reading the prefix and running the SQL are not counted."""
    threads = thread_count()
    llama = Llama(str(model), n_ctx=_CONTEXT, n_threads=threads, n_threads_batch=threads, verbose=False)

    def write_query(prefix: str, question: str, longest: int) -> float:
        started = time.perf_counter()
        llama.create_chat_completion(
            [{"role": "system", "content": prefix}, {"role": "user", "content": question}],
            temperature=0,
            max_tokens=longest,
            stop=[";"],
        )
        return time.perf_counter() - started

    seconds = {}
    for table, cases in sample:
        prefix = instructions(table)
        write_query(prefix, "?", 1)  # llama.cpp keeps what one prompt shares with the next
        for case in cases:
            seconds[case.id] = write_query(prefix, case.joined(len(case.earlier)), _LONGEST_QUERY)
    return seconds
