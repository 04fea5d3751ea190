"""Installs Tez from the folder that holds this file, with no network and no compiler.

    python install.py TARGET

TARGET becomes a Python environment with the `tez` command in it.
"""

import argparse
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

WHEELS, MODELS, MADE_FOR = "wheels", "models", "made-for.txt"
_FIND_MODELS = "from tez.resources import models_folder; print(models_folder())"
_ASK_SAMPLE = "import tez; tez.open('sample', memory=False).ask('how many loans')"


def this_python() -> str:
    """What a set of wheels depends on."""
    system = sysconfig.get_platform().split("-")
    return f"Python {sys.version_info.major}.{sys.version_info.minor} on {system[0]} {system[-1]}"


def run(*command: str | Path, **variables: str) -> None:
    if subprocess.run(command, env=os.environ | {"PYTHONUTF8": "1"} | variables, check=False).returncode:
        sys.exit(f"This failed: {' '.join(map(str, command))}")


def install_wheels(folder: Path, target: Path) -> Path:
    """Returns the new environment's Python."""
    venv.create(target, with_pip=True, symlinks=sys.platform != "win32")
    python = target / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    # Forced, because a newer folder may hold another Tez under the same version number.
    options = ["--no-index", "--no-deps", "--force-reinstall", "--quiet", "--disable-pip-version-check"]
    run(
        python, "-I", "-m", "pip", "--isolated", "install", *options, *sorted((folder / WHEELS).glob("*.whl"))
    )
    return python


def try_out(python: Path, **variables: str) -> None:
    run(python, "-I", "-m", "tez", "model", "verify", **variables)
    run(python, "-I", "-c", _ASK_SAMPLE, **variables)


def install(folder: Path, target: Path) -> None:
    made_for = (folder / MADE_FOR).read_text(encoding="utf-8").strip()
    if made_for != this_python():
        sys.exit(f"This folder was made for {made_for}, and this is {this_python()}")
    if target.exists() and any(target.iterdir()) and not (target / "pyvenv.cfg").is_file():
        sys.exit(f"{target} holds other files: name a new folder")
    python = install_wheels(folder, target)
    models = subprocess.check_output([python, "-I", "-X", "utf8", "-c", _FIND_MODELS], encoding="utf-8")
    shutil.copytree(folder / MODELS, models.rstrip("\n"), copy_function=shutil.copyfile, dirs_exist_ok=True)
    try_out(python)
    print(f"Tez is installed. Start it with: {python.with_stem('tez')}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", type=Path, help="a new folder, or an earlier installation to update")
    try:
        install(Path(__file__).resolve().parent, parser.parse_args().target.resolve())
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Cannot install: {error}")


if __name__ == "__main__":
    main()
