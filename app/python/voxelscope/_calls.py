"""Keywords become the command line's flags, and its JSON becomes attributes."""

import json
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._frameworks import to_numpy

_SHORT_NAMES = {"radius": "normal_radius", "b_radius": "b_normal_radius"}
_REPEATED = {"boxes", "images", "input", "keep_range", "nudge"}


class VoxelscopeWarning(UserWarning):
    """Something that makes a result less than it seems."""


class Record(dict[str, Any]):
    """An object of the command line's JSON. Its keys are attributes too."""

    def __getattr__(self, key: str) -> Any:
        try:
            return self[key]
        except KeyError:
            raise AttributeError(f"there is no {key!r}; there are {', '.join(self)}") from None

    def __dir__(self) -> list[str]:
        return list(self)


class Report(Record):
    """All that a command's --json holds. It prints as the command's text."""

    text = ""

    def __repr__(self) -> str:
        return self.text


def warn(sentences: Iterable[str]) -> None:
    """At the caller's own line."""
    level, frame = 1, sys._getframe()
    while frame.f_back is not None and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    for sentence in sentences:
        warnings.warn(sentence, VoxelscopeWarning, stacklevel=level)


def is_path(value: Any) -> bool:
    return isinstance(value, (str, bytes, os.PathLike))


def _text_of(value: Any) -> str:
    if is_path(value):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return json.dumps(value)
    if isinstance(value, Iterable) and getattr(value, "ndim", 1) > 0:
        return ",".join(map(_text_of, value))
    return str(value.item() if hasattr(value, "item") and not isinstance(value, np.generic) else value)


def flag_of(keyword: str) -> str:
    return "--" + _SHORT_NAMES.get(keyword, keyword).replace("_", "-")


def words_of(keywords: Mapping[str, Any]) -> list[bytes]:
    """None and False leave a flag out, and True gives it alone. Of two names for one flag, the last counts."""
    words = []
    given = {flag_of(key): (key, value) for key, value in keywords.items() if value is not None}
    for flag, (key, value) in given.items():
        if isinstance(value, (bool, np.bool_)):
            words += [flag] * int(value)
        else:
            several = key in _REPEATED and not is_path(value)
            words += [f"{flag}={_text_of(each)}" for each in (value if several else [value])]
    return [os.fsencode(word) for word in words]


def call(command: str, keywords: Mapping[str, Any], clouds: Sequence[_native.Cloud] = (),
         array_keywords: Iterable[str] = (), rows: _native.Cloud | None = None,
         function: Callable[[_native.Cloud, _native.Settings], _native.Cloud] | None = None,
         ) -> tuple[Report, dict[str, NDArray[Any]]]:
    """Runs a command in this process. Those of `array_keywords` may be arrays in place of files."""
    keywords = dict(keywords)
    tensors = {}
    for key in array_keywords:
        if keywords.get(key) is not None and not is_path(keywords[key]):
            tensors[key + ".array"] = np.ascontiguousarray(to_numpy(keywords[key]), dtype=np.float32)
            keywords[key] = key + ".array"
    printed, text, blocks = _native.call(command, words_of(keywords), clouds, tensors, rows, function)
    report = Report(json.loads(printed, object_hook=Record))
    report.text = text
    warn(report.get("warnings", []))
    return report, {name: np.asarray(block) for name, block in blocks.items()}
