"""Against mock servers on loopback that go wrong."""

import json
import socket

import pytest

from tez.errors import TezError
from tez.planner.general.connection import KEY, TIMEOUT, Address
from tez.planner.models import find_model


def as_json(status, body):
    return status, {}, json.dumps(body).encode()


@pytest.fixture
def replies():
    settings = {"n_ctx": 4096}
    return {
        "/props": {
            "model_path": "C:\\models\\a.gguf",
            "chat_template": "",
            "default_generation_settings": settings,
        },
        "/v1/models": {"data": [{"meta": dict.fromkeys(("n_vocab", "n_embd", "n_params", "size"), 9)}]},
    }


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("http://office.invalid:8080", "Plain HTTP"),
        ("http://localhost.invalid", "Plain HTTP"),
        ("http://192.0.2.1", "Plain HTTP"),
        ("https://user:secret@office.invalid", "user name"),
        ("https://office.invalid/?key=secret", "query"),
        ("ftp://office.invalid", "http:// or https://"),
        ("https://office.invalid:secret", "not valid"),
    ],
)
def test_an_unsafe_address_is_refused_as_it_is_parsed(url, message):
    with pytest.raises(TezError, match=message) as raised:
        Address.parse(url)
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    "url", ["http://localhost:8080", "http://[::1]:8080", "https://office.invalid/llama"]
)
def test_loopback_and_https_are_allowed(url):
    assert Address.parse(f"{url}/v1/").url == url


def test_a_dead_server():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(TezError, match="Cannot reach the server"):
            find_model(f"http://127.0.0.1:{closed.getsockname()[1]}")


def test_a_silent_server(monkeypatch):
    monkeypatch.setenv(TIMEOUT, "0.1")
    with (
        socket.create_server(("127.0.0.1", 0)) as silent,
        pytest.raises(TezError, match=r"no answer in 0\.1 s"),
    ):
        find_model(f"http://127.0.0.1:{silent.getsockname()[1]}")


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((200, {}, b"<html>Welcome</html>"), "does not answer as a llama-server"),
        (as_json(200, {"models": []}), "does not answer as a llama-server"),
        ((502, {}, b"Bad gateway"), "status 502"),
        ((307, {"Location": "/elsewhere"}, b""), "redirects"),
        (as_json(503, {"error": {"code": 503, "message": "Loading model"}}), "not ready: Loading model"),
    ],
)
def test_a_wrong_server(serve, reply, message):
    with pytest.raises(TezError, match=message):
        find_model(serve(lambda request: reply))


def test_the_key_is_in_no_message(serve, monkeypatch):
    url = serve(lambda request: as_json(500, {"error": {"message": request.headers["Authorization"]}}))
    for key, message in (("secret", r"Bearer \[key\]"), ("secret\nline", "printable")):
        monkeypatch.setenv(KEY, key)
        with pytest.raises(TezError, match=message) as raised:
            find_model(url)
        assert "secret" not in str(raised.value)


def test_a_change_of_model_is_noticed(serve, replies):
    url = serve(lambda request: as_json(200, replies[request.path]))
    model = find_model(url)
    model.open().check()
    replies["/props"]["model_path"] = "/models/b.gguf"
    with pytest.raises(TezError, match="now runs another model"):
        model.open().check()
    assert model.name == "a.gguf" and find_model(url).calibration_folder != model.calibration_folder


def test_a_token_outside_the_grammar_is_refused(serve, replies):
    replies["/completion"] = {"completion_probabilities": [{"id": 7, "logprob": -0.1, "top_logprobs": []}]}
    network = find_model(serve(lambda request: as_json(200, replies[request.path]))).open()
    with pytest.raises(TezError, match="cannot keep to the grammar"):
        network.log_probabilities([1, 2], [3, 4])
