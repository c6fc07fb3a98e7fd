"""Writes a result to a file: whole or not at all, and never over an input."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from rulesql.errors import OptionError
from rulesql.results.formats import format_for

if TYPE_CHECKING:
    from rulesql.results.result import Result


def local_path(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser raises on ~name.csv)


def write_file(result: Result, path: Path, format: str | None) -> None:
    check_destination(path, result.inputs)
    write_whole(path, partial(format_for(format, path).write, result))


def write_whole(path: Path, write: Callable[[BinaryIO], object]) -> None:
    try:
        with _replacing(path) as file:
            write(file)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None


def check_destination(path: Path, inputs: Iterable[Path]) -> None:
    """Refuse a path that cannot be written, or that is an input under any of its names."""
    target = Path(os.path.realpath(path))
    if path.is_dir():
        raise OptionError(f"{path} is a folder. Name a file in it, such as {path / 'rules.csv'}.")
    if _is_stream(path):
        return
    if not target.parent.is_dir():
        raise OptionError(f"Cannot write {path}: there is no folder {target.parent}. Create it first.")
    if target.exists():
        for source in filter(os.path.exists, inputs):
            if target.samefile(source) or target.is_relative_to(source.resolve()):
                raise OptionError(f"{path} is an input, and is never written over. Choose another name.")
    if not all(os.access(place, os.W_OK) for place in (target, target.parent) if place.exists()):
        raise OptionError(f"Cannot write {path}: permission denied. Choose another name or folder.")


def _is_stream(path: Path) -> bool:
    """A device or a named pipe, which is written to and not replaced."""
    return path.exists() and not path.is_file()


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    if _is_stream(path):
        with path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()  # a link stays a link
    draft = target.with_name(f".rulesql-{os.urandom(6).hex()}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())  # some file systems report a full disk only now
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
