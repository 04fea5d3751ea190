import pytest
from click.testing import CliRunner

from tez.cli import main


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs `tez` in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments, **options: CliRunner().invoke(
        main, arguments, catch_exceptions=False, **options
    )
