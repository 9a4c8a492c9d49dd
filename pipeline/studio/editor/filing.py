"""The questions that keep work from being lost: on opening, on saving, and on closing."""

import os
from contextlib import closing
from pathlib import Path

from PySide6.QtCore import QObject, QProcess, QTimer, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from pipeline.editing.catalogue import check_map
from pipeline.editing.keeping import ChangedOnDiskError, MapFile
from pipeline.studio.editor.desk import Desk
from pipeline.studio.editor.widgets import CANCEL, Role, ask
from yellowman.building import pipeline_command
from yellowman.errors import UserError

_COPY, _OK = {"Save a &copy…": Role.AcceptRole}, {"OK": Role.AcceptRole}


class Filing(QObject):
    disk_changed = Signal()

    def __init__(self, desk: Desk, window: QWidget) -> None:
        super().__init__(window)
        self._desk, self._window, self._file = desk, window, desk.file
        self._stamp: tuple[int, int] | None = None
        self._watch = QTimer(self, interval=1000)
        self._watch.timeout.connect(self.look_at_disk)
        self._watch.start()

    def save(self, overwrite: bool = False) -> bool:
        try:
            self._file.save(self._desk.document.text, overwrite)
        except ChangedOnDiskError:
            return self._settle_conflict()
        except UserError as error:
            answer = ask(self._window, f"Not saved. {error}", _COPY | CANCEL)
            return answer != "Cancel" and self.save_copy()
        self._stamp = self._stamp_now()
        self._desk.said.emit(f"Saved {self._file.path}")
        self.disk_changed.emit()
        return True

    def save_copy(self) -> bool:
        own = self._file.path
        suggested = own.with_stem(f"{own.stem} copy")
        if not (path := self._choose("Save a copy", suggested, QFileDialog.AcceptMode.AcceptSave)):
            return False
        if self._file.is_at(path):
            return self.save()
        if os.path.lexists(path):
            answers = {"&Replace it": Role.DestructiveRole} | CANCEL
            if ask(self._window, f"{path.name} is there already.", answers) == "Cancel":
                return False
        try:
            self._file.save_copy(self._desk.document.text, path)
        except UserError as error:
            ask(self._window, f"Not saved. {error}", _OK)
            return False
        self._desk.said.emit(f"Saved a copy as {path}")
        return True

    def open_another(self) -> None:
        """In a window of its own. A name that is not there yet makes a new map."""
        folder = self._file.path.parent
        if not (path := self._choose("New or open", folder, QFileDialog.AcceptMode.AcceptOpen)):
            return
        try:  # The other process could only tell the terminal.
            with closing(MapFile(path)) as file:
                check_map(file.read() or "", path)
                file.unsaved()
        except UserError as error:
            ask(self._window, f"Not opened. {error}", _OK)
            return
        program, *arguments = pipeline_command("edit", str(path))
        QProcess.startDetached(program, arguments)

    def may_close(self) -> bool:
        self.look_at_disk()
        if self._desk.is_unsaved:
            answers = {"&Save": Role.AcceptRole, "&Discard": Role.DestructiveRole} | CANCEL
            answer = ask(self._window, f"Save the changes to {self._file.path.name}?", answers)
            if answer == "Cancel" or (answer == "Save" and not self.save()):
                return False
        self._watch.stop()
        self._file.forget()
        return True

    def look_at_disk(self) -> None:
        if self._stamp == (stamp := self._stamp_now()):
            return
        self._stamp, self._file.is_gone = stamp, not stamp
        try:
            is_changed = self._file.is_changed_on_disk()
        except UserError as error:
            return self._desk.said.emit(str(error))
        if not stamp:
            self._desk.said.emit("The file is gone from the disk. Saving puts it back.")
        elif is_changed and self._desk.document.text != self._file.saved_text:
            self._desk.said.emit("Another program has changed the file. Saving will ask first.")
        elif is_changed:
            return self._load()
        self._follow_disk()

    def _choose(self, title: str, start: Path, mode: QFileDialog.AcceptMode) -> Path | None:
        dialogue = QFileDialog(self._window, title, str(start.absolute()), "*.toml")
        dialogue.setAcceptMode(mode)
        dialogue.setDefaultSuffix("toml")
        # Its own question would read markup in the name, and may come before the suffix is added.
        dialogue.setOption(QFileDialog.Option.DontConfirmOverwrite)
        is_chosen = dialogue.exec()
        dialogue.deleteLater()
        return Path(dialogue.selectedFiles()[0]) if is_chosen else None

    def _settle_conflict(self) -> bool:
        question = f"Another program has changed {self._file.path.name} since it was opened here."
        answers = _COPY | dict.fromkeys(["&Overwrite it", "&Load it"], Role.DestructiveRole)
        question += " If you load it, Undo brings yours back."
        answer = ask(self._window, question, answers | CANCEL)
        if answer == "Load it":
            self._load()
        elif answer != "Cancel":
            return self.save(overwrite=True) if answer == "Overwrite it" else self.save_copy()
        return False

    def _load(self) -> None:
        try:
            self._file.read(lambda text: self._desk.load(text, "Load from the disk"))
            self._desk.said.emit("Loaded what another program saved.")
        except UserError as error:
            self._desk.said.emit(f"Not loaded: {error}")
        self._follow_disk()

    def _follow_disk(self) -> None:
        """What counts as unsaved has changed."""
        self._desk.remember()
        self.disk_changed.emit()

    def _stamp_now(self) -> tuple[int, int] | None:
        try:
            status = self._file.path.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size
