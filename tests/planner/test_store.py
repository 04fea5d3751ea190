import json
import shutil

import pytest

import tez
from tez.planner.store import MANIFEST, NETWORK, Adapter
from tez.resources import resource


@pytest.fixture
def adapter(tmp_path, monkeypatch):
    monkeypatch.setenv("TEZ_MODELS", str(tmp_path / "Модели и кэш"))
    return Adapter.find()


def test_an_interrupted_build_leaves_nothing(adapter):
    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        adapter.build(interrupt)
    assert not list(adapter.built_folder.parent.iterdir())


def test_a_damaged_model_is_refused_and_can_be_built_again(adapter):
    adapter.build()
    with (adapter.built_folder / NETWORK).open("r+b") as file:
        file.seek(5_000_000)
        file.write(b"damage")
    with pytest.raises(tez.TezError, match=f"damaged \\({NETWORK}\\)"):
        adapter.verify()
    adapter.build()
    adapter.verify()


def test_a_model_for_another_prompt_format_is_refused(tmp_path):
    shutil.copy(resource("models") / MANIFEST, tmp_path)
    manifest = json.loads((tmp_path / MANIFEST).read_text(encoding="utf-8")) | {"format": "0" * 64}
    (tmp_path / MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")
    with pytest.raises(tez.TezError, match="another prompt format"):
        Adapter.find(tmp_path)
