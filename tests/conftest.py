import pytest


@pytest.fixture(autouse=True)
def temporary_home(tmp_path_factory, monkeypatch):
    """The analyst's state is new for each test. The built model is shared, since building it takes seconds."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("TEZ_HOME", str(home))
    return home
