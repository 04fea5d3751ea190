from contextlib import ExitStack

import pytest

import tez
from tez.plan.notation import parse_plan


@pytest.fixture
def write(tmp_path):
    """Writes a file from lines separated by " / "."""

    def written(name, lines):
        path = tmp_path / name
        path.write_text(lines.replace(" / ", "\n") + "\n", encoding="utf-8")
        return path

    return written


@pytest.fixture
def opened():
    with ExitStack() as sessions:
        yield lambda *arguments, **options: sessions.enter_context(tez.open(*arguments, **options))


@pytest.fixture
def run():
    return lambda session, notation: session.run(parse_plan(notation))


@pytest.fixture
def notices():
    return lambda session: {notice.code: notice for notice in session.table.notices}
