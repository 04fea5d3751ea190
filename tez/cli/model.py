"""`tez model`."""

import click

from tez.cli.options import model_option
from tez.cli.terminal import show
from tez.errors import TezError
from tez.guards.gate import CALIBRATION, load_calibration
from tez.planner import base
from tez.planner.general.files import GgufFile
from tez.planner.general.model import GeneralModel
from tez.planner.general.server import ServedModel
from tez.planner.models import Model, find_model
from tez.planner.pull import pull
from tez.planner.store import NETWORK, Adapter
from tez.resources import models_folder


@click.group()
def command() -> None:
    """Fetch, list or verify a model: Tez's own, or the one that --model names."""


@command.command("pull")
@model_option
def pull_model(model: str | None) -> None:
    """Download the model, and build it if it is Tez's own and is missing or damaged."""
    found = find_model(model)
    try:
        found.verify()
    except TezError:
        if not isinstance(found, Adapter):
            raise
        pull(found)
    show(f"The model is ready {_place(found)}")


@command.command("list")
@model_option
def list_models(model: str | None) -> None:
    """Show the model in use, and the others that were built, pulled or used on this computer."""
    chosen = find_model(model, download=False)
    in_use = chosen.built_folder if isinstance(chosen, Adapter) else None
    built = sorted(network.parent for network in models_folder().glob(f"planner-*/{NETWORK}"))
    if isinstance(chosen, Adapter):
        show(f"Adapter {chosen.sha256[:16]} for {base.REPOSITORY}, in {chosen.folder}")
        if in_use not in built:
            show("It is not built yet: run `tez model pull`")
    elif isinstance(chosen, ServedModel):
        show(f"in use  {chosen.name} at {chosen.source}  {_standing(chosen)}")
    for folder in built:
        megabytes = sum(file.stat().st_size for file in folder.iterdir()) / 1e6
        show(f"{'in use' if folder == in_use else 'unused'}  {megabytes:.0f} MB  {folder}")
    for file in GgufFile.known():
        use = "in use" if file == chosen else "unused"
        show(f"{use}  {file.size / 1e6:.0f} MB  {file.source}  {_standing(file)}")


@command.command("verify")
@model_option
def verify_model(model: str | None) -> None:
    """Check a model's files against their SHA-256 hashes, or that its server answers as Tez needs."""
    found = find_model(model, download=False)
    if isinstance(found, Adapter) and not found.is_built:
        raise TezError("The model is not built yet: run `tez model pull`")
    found.verify()
    show(f"The model {_place(found)} is sound")
    if isinstance(found, GgufFile):
        show(f"SHA-256 {found.weights_hash}")


def _place(model: Model) -> str:
    if isinstance(model, Adapter):
        return f"in {model.built_folder}"
    return f"in {model.path}" if isinstance(model, GgufFile) else f"at {model.source}"


def _standing(model: GeneralModel) -> str:
    is_calibrated = load_calibration(model.calibration_folder / CALIBRATION, model.sha256) is not None
    return f"{model.sha256[:16]}, {'calibrated' if is_calibrated else 'not calibrated'}"
