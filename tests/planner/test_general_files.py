import hashlib
import os
import subprocess
import sys

import pytest

import tez
from tez.planner.models import find_model

CONTENT = b"GGUF" + bytes(range(256))


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setenv("TEZ_MODELS", str(tmp_path / "кэш моделей"))
    path = tmp_path / "моя модель.gguf"
    path.write_bytes(CONTENT)
    return path


@pytest.fixture
def hub(serve, file, tmp_path):
    """Runs `tez model` against a mock hub, in a new process: the hub's client reads settings at import."""
    state = {"content": CONTENT, "requests": 0}

    def reply(request):
        state["requests"] += 1
        if not request.path.endswith("/small.gguf"):
            return 404, {"X-Error-Code": "EntryNotFound"}, b""
        return 200, {"X-Repo-Commit": "a" * 40, "ETag": hashlib.sha256(CONTENT).hexdigest()}, state["content"]

    settings = {"HF_ENDPOINT": serve(reply), "HF_HOME": str(tmp_path / "hub"), "NO_PROXY": "127.0.0.1"}
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}

    def run(command, model):
        arguments = [sys.executable, "-m", "tez", "model", command, "--model", model]
        return subprocess.run(arguments, env=inherited | settings, capture_output=True, encoding="utf-8")

    return run, state


def test_a_file_is_listed_and_verified(file, tez_command):
    assert hashlib.sha256(CONTENT).hexdigest() in tez_command("model", "verify", "--model", file)
    assert f"unused  0 MB  {file}" in tez_command("model", "list")
    assert "not calibrated" in tez_command("model", "list", "--model", file)


def test_a_replaced_file_is_another_model(file):
    before = find_model(file)
    file.write_bytes(CONTENT + b"more")
    assert find_model(file).calibration_folder != before.calibration_folder


def test_silent_damage_is_found(file, tez_command):
    find_model(file)
    facts = file.stat()
    file.write_bytes(CONTENT[:-1] + b"?")
    os.utime(file, ns=(facts.st_atime_ns, facts.st_mtime_ns))
    assert "is damaged" in tez_command("model", "verify", "--model", file, status=1)


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "Cannot open the model"), (b"a,b\n", "not a GGUF"), (CONTENT, "cannot load")],
)
def test_what_is_not_a_model_is_a_clear_error(file, staff_file, content, message):
    path = file.with_name("other.gguf")
    if content:
        path.write_bytes(content)
    with tez.open(staff_file, model=path) as session, pytest.raises(tez.TezError, match=message):
        session.ask("total salary")


def test_a_hub_file_is_downloaded_once(hub):
    run, state = hub
    assert "not downloaded yet" in run("verify", "maker/chat:small.gguf").stderr and not state["requests"]
    assert "ready" in run("pull", "maker/chat:small.gguf").stdout
    requests = state["requests"]
    assert "ready" in run("pull", "maker/chat:small.gguf").stdout and state["requests"] == requests
    assert find_model("maker/chat:small.gguf").weights_hash == hashlib.sha256(CONTENT).hexdigest()


def test_a_missing_or_damaged_download_is_refused(hub):
    run, state = hub
    assert "Cannot download large.gguf of maker/chat" in run("pull", "maker/chat:large.gguf").stderr
    state["content"] = CONTENT[:-1] + b"?"
    assert "is damaged" in run("pull", "maker/chat:small.gguf").stderr
