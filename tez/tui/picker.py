"""The file picker, in the interface's language."""

from pathlib import Path

from textual import on
from textual_fspicker import FileOpen
from textual_fspicker.parts import DirectoryNavigation

from tez.tui.interface import say


class Picker(FileOpen):
    def __init__(self, title: str, folder: Path) -> None:
        super().__init__(folder, title, open_button=say("dialog.open"), cancel_button=say("dialog.cancel"))
        self.ERROR_A_FILE_MUST_EXIST = self.ERROR_A_FILE_MUST_BE_CHOSEN = say("dialog.no_file")
        self.ERROR_PERMISSION_ERROR = say("dialog.no_permission")

    @on(DirectoryNavigation.Selected)
    def _take(self, event: DirectoryNavigation.Selected) -> None:
        """The library would ask for a second Enter."""
        event.prevent_default()
        if self.is_active:
            self.dismiss(event.path)
