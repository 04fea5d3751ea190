import os
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parent.parent / "scripts"
WHEEL = os.environ.get("TEZ_TEST_LLAMA_WHEEL")


def run(*command, **variables):
    environment = os.environ | {"PYTHONUTF8": "1"} | variables
    return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")


@pytest.mark.skipif(not WHEEL, reason="needs TEZ_TEST_LLAMA_WHEEL, the path of a llama-cpp-python wheel")
def test_one_folder_installs_offline_under_a_cyrillic_path(tmp_path):
    made = run(sys.executable, SCRIPTS / "make_offline.py", tmp_path / "новая папка", "--llama-wheel", WHEEL)
    assert made.returncode == 0, made.stderr
    folder, target = (tmp_path / "новая папка").rename(tmp_path / "Тез на флешке"), tmp_path / "Мои программы"
    offline = {
        "HF_HUB_OFFLINE": "1",
        "HF_HOME": str(tmp_path / "hub"),
        "TEZ_MODELS": str(tmp_path / "кэш моделей"),
    }
    installed = run(sys.executable, folder / "install.py", target, **offline)
    assert installed.returncode == 0, installed.stderr
    table = tmp_path / "мои данные.csv"
    table.write_text("branch,amount\nNukus,10\nNukus,30\nTermez,5\n", encoding="utf-8")
    command = installed.stdout.splitlines()[-1].partition(": ")[2]
    assert run(command, "ask", table, "total amount", "--format", "csv", **offline).stdout.split()[-1] == "45"


def test_a_folder_for_another_python_is_refused(tmp_path):
    (tmp_path / "install.py").write_bytes((SCRIPTS / "install.py").read_bytes())
    (tmp_path / "made-for.txt").write_text("Python 3.9 on win amd64\n", encoding="utf-8")
    refused = run(sys.executable, tmp_path / "install.py", tmp_path / "tez")
    assert "made for Python 3.9 on win amd64" in refused.stderr and not (tmp_path / "tez").exists()
