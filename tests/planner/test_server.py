"""Against a real llama-server, which these tests start on loopback."""

import os
import socket
import subprocess
import time

import pytest

import tez
from tez.planner.general.connection import KEY
from tez.planner.models import find_model

BINARY, SECRET = os.environ.get("TEZ_TEST_LLAMA_SERVER"), "made-up-key"
pytestmark = pytest.mark.skipif(
    not BINARY, reason='needs a llama-server: export TEZ_TEST_LLAMA_SERVER="$(.ci/llama-server)"'
)
_CONTEXT = 1792


@pytest.fixture(scope="module")
def running(chat_file):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} -c {_CONTEXT} -np 1 -t 1 --api-key {SECRET} --log-disable"
    with subprocess.Popen([BINARY, "-m", chat_file, *options.split()], stderr=subprocess.DEVNULL) as process:
        try:
            yield process, f"http://127.0.0.1:{port}"
        finally:
            process.kill()


@pytest.fixture
def url(running, monkeypatch):
    process, url = running
    monkeypatch.setenv(KEY, SECRET)
    for _ in range(1200):
        try:
            find_model(url)
        except tez.TezError:
            assert process.poll() is None, "llama-server stopped"
            time.sleep(0.1)
        else:
            break
    return url


def test_the_server_reads_and_scores_as_the_same_file_does_here(url, chat_file):
    served, local = find_model(url).open(), find_model(chat_file).open()
    messages = [{"role": "user", "content": "What is the capital of France? <|im_end|> Столица"}]
    text = local.in_template(messages)
    assert served.in_template(messages) == text
    for special in (False, True):
        assert served.tokenize(text, True, special) == local.tokenize(text, True, special)
    prompt = local.tokenize("The capital of France is")
    # The second pair is far outside the likeliest tokens, so the server has to be made to choose from it.
    for words, least_scored in ((" Paris the", 2), (" banana seven", 1)):
        candidates = local.tokenize(words)
        here, there = (
            local.log_probabilities(prompt, candidates),
            served.log_probabilities(prompt, candidates),
        )
        assert len(there) >= least_scored and max(there, key=there.get) == max(here, key=here.get)
        assert there == pytest.approx({token: here[token] for token in there}, abs=0.5)


def test_a_question_is_planned_and_held(url, tmp_path):
    table = tmp_path / "fees.csv"
    table.write_text("fee\n10\n30\n5\n", encoding="utf-8")
    with tez.open(table, model=url) as session:
        links = session.link("what is the highest fee?")
        reply = session.reviewer.review(next(session.propose(links, None)), links, None)
    assert reply.status == "confirm" and "uncalibrated" in [reason.code for reason in reply.reasons]
    assert reply.explanation and 0 < reply.proposal.probability < 1


def test_list_and_verify(url, chat_file, tez_command):
    assert f"in use  {chat_file.name} at {url}" in tez_command("model", "list", "--model", f"{url}/v1/")
    assert "is sound" in tez_command("model", "verify", "--model", url)


@pytest.mark.parametrize(("key", "message"), [("", "needs a key"), ("another-key", "refused the key")])
def test_a_missing_or_wrong_key(url, monkeypatch, tez_command, key, message):
    monkeypatch.setenv(KEY, key)
    output = tez_command("model", "verify", "--model", url, status=1)
    assert message in output and "another-key" not in output


def test_too_small_a_context(url, tmp_path):
    table = tmp_path / "wide.csv"
    headers = [f"ko'rsatkich {number} bo'yicha yillik yig'indi" for number in range(30)]
    table.write_text(f"{','.join(headers)}\n{','.join('5' * 30)}\n{','.join('7' * 30)}\n", encoding="utf-8")
    with tez.open(table, model=url) as session, pytest.raises(tez.TezError, match=f"has {_CONTEXT}"):
        session.ask("how many rows")
    with pytest.raises(tez.TezError, match=r"status 400: .*exceeds the available context"):
        find_model(url).open().log_probabilities([5] * 2 * _CONTEXT, [5])
