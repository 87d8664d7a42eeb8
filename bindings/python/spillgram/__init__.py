"""Scores text and suggests words with a spillgram pack.

The interface is that of KenLM's module, so `import spillgram as kenlm` serves its programs.
"""

from __future__ import annotations

import enum
import os
from collections.abc import Callable
from typing import NamedTuple

from . import _native
from ._native import History, State

__all__ = [
    "ARPALoadComplain",
    "Config",
    "FullScoreReturn",
    "History",
    "LanguageModel",
    "LoadMethod",
    "Model",
    "State",
]
__version__ = _native.version

LoadMethod = enum.IntEnum(
    "LoadMethod", "LAZY POPULATE_OR_LAZY POPULATE_OR_READ READ PARALLEL_READ", start=0
)
ARPALoadComplain = enum.IntEnum("ARPALoadComplain", "ALL EXPENSIVE NONE", start=0)


class Config:
    """KenLM's options for loading. A pack is always mapped, so they have no effect."""

    load_method: int = LoadMethod.LAZY
    show_progress: bool = False
    arpa_complain: int = ARPALoadComplain.NONE


class FullScoreReturn(NamedTuple):
    log_prob: float
    ngram_length: int
    oov: bool


class Model(_native.Model):
    """A pack. Any number of threads may share it, and a pickle holds only its path."""

    path: bytes
    _content: bytes | None = None

    def __init__(self, path: str | bytes | os.PathLike[str], config: Config | None = None) -> None:
        self.path = os.path.abspath(os.fsencode(path))
        try:
            self._open(self.path)
        except ValueError as error:
            raise OSError(f"{os.fsdecode(path)}: {error}") from None

    @classmethod
    def from_bytes(cls, content: bytes) -> Model:
        """Opens a pack that is in memory."""
        model = cls.__new__(cls)
        model.path, model._content = b"", bytes(content)
        model._open(model.path, model._content)
        return model

    def BaseFullScore(self, in_state: State, word: str, out_state: State) -> FullScoreReturn:
        """As BaseScore, with the length of the n-gram that matched."""
        log_prob, ngram_length = self._step(in_state, word, out_state)
        return FullScoreReturn(log_prob, ngram_length, word not in self)

    def __reduce__(self) -> tuple[Callable[[bytes], Model], tuple[bytes]]:
        if self._content is None:
            return type(self), (self.path,)
        return self.from_bytes, (self._content,)

    def __repr__(self) -> str:
        return f"<Model from {os.fsdecode(os.path.basename(self.path)) or 'memory'}>"


LanguageModel = Model
