"""`tez run`."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from tez import monthend
from tez.cli import ANSWERED, HELD, options
from tez.cli.arguments import files_in_use
from tez.cli.printing import Style, deliver, print_reply
from tez.cli.terminal import show, tell
from tez.errors import TezError
from tez.explain import text
from tez.export import SUFFIXES, check_target, export_workbook
from tez.export.text import json_pieces, reply_fields
from tez.language.tokens import Language
from tez.monthend.pack import read_json
from tez.plan.steps import Plan
from tez.reading.notices import listed
from tez.reply import Reply
from tez.samples import resolve_sample


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.argument("plan", metavar="PLAN|PACK", type=click.Path(path_type=Path))
@options.table_options
@options.language_option
@options.crosstab_option
@click.option("--only", metavar="NAME", help="Run just this answer of the pack.")
@options.output_options
def command(
    files: tuple[str, ...],
    plan: Path,
    language: Language | None,
    crosstab: bool,
    only: str | None,
    style: Style,
    output: Path | None,
    overwrite: bool,
    **opening: Any,
) -> None:
    """Run a saved plan, or every plan of a pack, without the model."""
    saved = _load(resolve_sample(plan), only)
    is_several = isinstance(saved, monthend.Pack) and only is None
    if is_several and (style == "csv" or crosstab):
        raise click.UsageError("--format csv and --crosstab are for one answer: choose it with --only.")
    if output:
        check_target(
            output, overwrite, files_in_use([*files, plan], opening), (".xlsx",) if is_several else SUFFIXES
        )
    with options.opened(files, **opening) as session:
        if isinstance(saved, Plan):
            replies = {"": session.run(saved, language)}
        else:
            replies = monthend.run_pack(session, saved, language)
        if is_several:
            _deliver_pack(replies, style, output, overwrite)
        else:
            (reply,) = replies.values()
            is_wanted = crosstab and reply.status == "answer"
            deliver(monthend.crosstab(reply) if is_wanted else reply, style, output, overwrite)
    sys.exit(ANSWERED if all(reply.status == "answer" for reply in replies.values()) else HELD)


def _load(path: Path, only: str | None) -> Plan | monthend.Pack:
    """A plan may also be inside what `tez ask --format json` printed."""
    saved = read_json(path)
    if only is None and not (isinstance(saved, dict) and {"answers", "version"} & saved.keys()):
        return Plan.of(saved.get("plan", saved) if isinstance(saved, dict) else saved)
    pack = monthend.load_pack(path)
    chosen = tuple(each for each in pack.answers if only in (None, each.name))
    if only is not None and not chosen:
        raise TezError(f"{path} has no answer {only!r}; it has {listed((a.name for a in pack.answers), 20)}")
    return pack.model_copy(update={"answers": chosen})


def _deliver_pack(replies: Mapping[str, Reply], style: Style, output: Path | None, overwrite: bool) -> None:
    if output:
        tell(f"Wrote {export_workbook(replies, output, overwrite)}")
    if style == "json":
        answers = [{"name": name, **reply_fields(reply)} for name, reply in replies.items()]
        sys.stdout.writelines(json_pieces({"answers": answers}))
        show()
    for name, reply in replies.items():
        if reply.status != "answer":
            tell(f"{text('not_run', reply.language)}: {name}. {' '.join(reply.messages)}")
        elif style != "json":
            show(f"## {name}\n")
            print_reply(reply, style)
            show()
