"""The interface's texts, from domains/interface/, in the language that the analyst chose."""

import tomllib
from functools import cache

from textual.content import Content
from textual.style import Style

from tez.language.tokens import Language
from tez.resources import resource
from tez.visible import visible

# How a word of a question may be taken. Each differs in more than colour.
MARK_STYLES = {
    "understood": "$text-success",
    "doubtful": "italic $text-warning",
    "unknown": "underline $text-error",
    "plain": "",
}
_language: Language = "en"


def use_language(language: Language) -> None:
    global _language
    _language = language


def current_language() -> Language:
    return _language


@cache
def templates(language: Language) -> dict[str, str]:
    sections = tomllib.loads(resource(f"domains/interface/{language}.toml").read_text(encoding="utf-8"))
    return {f"{section}.{key}": text for section, texts in sections.items() for key, text in texts.items()}


def say(key: str, /, **details: object) -> str:
    return templates(_language)[key].format_map(details)


def plain(text: str, style: str = "") -> Content:
    """Textual reads a bare string as markup, so whatever a file or the analyst supplied goes through here."""
    content = Content("\n".join(map(visible, text.split("\n"))))
    return content.stylize(style) if style else content


def clickable(content: Content, action: str) -> Content:
    return content.stylize(Style.from_meta({"@click": action}))
