"""Makes one folder from which Tez installs with no network: the wheels, the built model and install.py.

    python scripts/make_offline.py FOLDER [--llama-wheel FILE]

Run it on a connected computer with the same system and Python version as the offline ones.
"""

import argparse
import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from install import MADE_FOR, MODELS, WHEELS, install_wheels, run, this_python, try_out

_SCRIPTS = Path(__file__).resolve().parent
# By default llama.cpp takes every instruction of the CPU that builds it, and needs an OpenMP library.
_PORTABLE = "-DGGML_NATIVE=OFF -DGGML_AVX2=ON -DGGML_AVX512=OFF -DGGML_OPENMP=OFF -DLLAVA_BUILD=OFF"


def make(folder: Path, llama_wheel: Path | None) -> None:
    if folder.exists() and any(folder.iterdir()):
        sys.exit(f"{folder} is not empty: name a new folder")
    # pip's cache may hold a llama-cpp-python that was tuned to this CPU.
    wheel = [sys.executable, "-m", "pip", "wheel", "--no-cache-dir"]
    source = [llama_wheel] if llama_wheel else ["--no-binary=llama-cpp-python"]
    flags = f"{_PORTABLE} {os.environ.get('CMAKE_ARGS', '')}"
    run(*wheel, "--wheel-dir", folder / WHEELS, *source, _SCRIPTS.parent, CMAKE_ARGS=flags)
    # The packed Tez builds the model, so that the two match.
    with TemporaryDirectory() as scratch:
        python = install_wheels(folder, Path(scratch))
        run(python, "-I", "-m", "pip", "--isolated", "check", "--disable-pip-version-check")
        run(python, "-I", "-m", "tez", "model", "pull", TEZ_MODELS=str(folder / MODELS))
        try_out(python, TEZ_MODELS=str(folder / MODELS))
    (folder / MADE_FOR).write_text(this_python() + "\n", encoding="utf-8")
    shutil.copyfile(_SCRIPTS / "install.py", folder / "install.py")
    print(f"Copy the folder to a computer with {this_python()}, and run: python install.py TARGET")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder")
    parser.add_argument(
        "--llama-wheel", type=Path, help="a portable llama-cpp-python wheel, in place of a build"
    )
    options = parser.parse_args()
    make(options.folder.resolve(), options.llama_wheel and options.llama_wheel.resolve())


if __name__ == "__main__":
    main()
