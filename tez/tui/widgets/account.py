"""What stands above a result: how it was worked out, why it is held, or what to ask first."""

from textual import events, on
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.message import Message
from textual.widgets import OptionList

from tez.explain import explain_plan, text
from tez.reply import Option
from tez.table import Table
from tez.tui.conversation import Turn
from tez.tui.interface import clickable, current_language, plain, say
from tez.tui.keys import action_of
from tez.tui.notices import asks_for_choice, notice_line
from tez.tui.widgets.bars import Line, key_hint

_NOTICES_SHOWN = 3


def sentences(explanation: str) -> list[str]:
    return [line.partition(" ")[2] for line in explanation.splitlines()]


class Choices(OptionList):
    """With `previews`, the first click on a line only highlights it."""

    previews = False

    def on_click(self, event: events.Click) -> None:
        clicked = event.style.meta.get("option")
        if self.previews and clicked is not None and clicked != self.highlighted:
            event.prevent_default()
            self.highlighted = clicked


class Account(VerticalScroll):
    class Previewed(Message):
        def __init__(self, option: Option) -> None:
            super().__init__()
            self.option = option

    class Confirmed(Message):
        def __init__(self, option: Option) -> None:
            super().__init__()
            self.option = option

    class Suggested(Message):
        def __init__(self, question: str) -> None:
            super().__init__()
            self.question = question

    def __init__(self) -> None:
        super().__init__()
        self._text, self._after = Line(id="steps"), Line(id="after")
        self.choices = Choices(compact=True)
        self._offered: list[Option] | list[str] = []

    def compose(self) -> ComposeResult:
        yield from (self._text, self.choices, self._after)

    def allow_focus(self) -> bool:
        """Only to scroll steps that do not fit."""
        return self.max_scroll_y > 0

    def show(self, turn: Turn, table: Table, suggestions: list[str]) -> None:
        reply, language = turn.reply, current_language()
        is_held = reply.status != "answer"
        self._offered = list(suggestions) if turn.is_opening else list(reply.options)
        after = []
        if turn.is_opening:
            title, lines = say("account.opening"), self._opening(table, bool(suggestions))
            labels = [plain(f"› {question}") for question in suggestions]
        elif is_held:
            title, lines = text("answer_held", language).rstrip("."), [plain(each) for each in reply.messages]
            lines += [plain(text("did_you_mean", language), "bold")] if reply.options else []
            labels = [
                plain(f"[{number}] ", "bold $text-warning") + plain(" ".join(sentences(option.explanation)))
                for number, option in enumerate(reply.options, 1)
            ]
            if any(reason.code == "doubtful_column" for reason in reply.reasons):
                lines.insert(len(reply.messages), key_hint("notices"))
            if any(reason.details.get("words") or reason.code == "unknown_code" for reason in reply.reasons):
                lines.insert(len(reply.messages), key_hint("teach"))
            if turn.in_force:
                steps = " ".join(explain_plan(turn.in_force, table, reply.language))
                after = [plain(say("account.in_force", steps=steps), "$foreground-muted")]
        else:
            title, labels = text("how_worked_out", language), []
            lines = self._steps(turn) + [plain(f"! {message}", "$text-warning") for message in reply.messages]
            if reply.plan is None and reply.outcome:  # a comparison, which read its files itself
                lines += [
                    notice_line(each) for each in reply.outcome.table.notices if each.code != "compared"
                ]
        self.border_title = plain(title)
        self.border_subtitle = plain(say("account.choose_reading") if reply.options else "")
        self.set_class(is_held, "held")
        self.set_class(not is_held and not turn.is_opening, "answered")
        for widget, content in ((self._text, lines), (self._after, after)):
            widget.update(Content("\n").join(content))
            widget.display = bool(content)
        self.choices.set_options(labels)
        self.choices.highlighted, self.choices.previews = None, is_held
        self.choices.display = bool(labels)
        self.scroll_home(animate=False)

    def _opening(self, table: Table, has_suggestions: bool) -> list[Content]:
        notices = sorted(table.notices, key=lambda notice: not asks_for_choice(notice))
        lines = [clickable(notice_line(notice), action_of("notices")) for notice in notices[:_NOTICES_SHOWN]]
        if len(notices) > _NOTICES_SHOWN or any(map(asks_for_choice, notices)):
            lines.append(key_hint("notices") + plain(f" ({len(notices)})"))
        return [
            *lines,
            plain(
                say("account.suggestions" if has_suggestions else "account.invitation"), "$foreground-muted"
            ),
        ]

    def _steps(self, turn: Turn) -> list[Content]:
        is_editable = bool(turn.reply.plan and turn.reply.plan.steps)
        return [
            plain(line)
            + clickable(
                plain("  ✕" if is_editable else "", "$foreground-muted"), f"screen.drop_step({index})"
            )
            for index, line in enumerate(turn.reply.explanation.splitlines())
        ]

    @on(OptionList.OptionHighlighted)
    def _preview(self, event: OptionList.OptionHighlighted) -> None:
        event.stop()
        for offer in self._offered[event.option_index : event.option_index + 1]:
            if isinstance(offer, Option):
                self.post_message(self.Previewed(offer))
                self.scroll_to(
                    y=self.max_scroll_y * (event.option_index + 1) / len(self._offered), animate=False
                )

    @on(OptionList.OptionSelected)
    def _take(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        for offer in self._offered[event.option_index : event.option_index + 1]:
            self.post_message(self.Confirmed(offer) if isinstance(offer, Option) else self.Suggested(offer))
