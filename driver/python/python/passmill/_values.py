"""What calls give back or raise. Later versions may add fields, and words to those of type `str`."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Diagnostic:
    """A message. Lines and columns count from 1."""

    severity: str
    """`"error"`, `"warning"` or `"note"`."""
    message: str
    """The cause alone."""
    text: str
    """As the command prints it, with the source line and any advice."""
    file: str | None
    line: int | None
    column: int | None

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Remark:
    """What a pass says of its work."""

    kind: str
    """`"applied"`, `"missed"`, `"note"` or `"warning"`."""
    pass_name: str
    message: str
    function: str | None
    file: str | None
    """With `line` and `column`: the source, by the module's debug information."""
    line: int | None
    column: int | None
    input_line: int | None
    """The line of the input, if that is text."""


@dataclass(frozen=True)
class Counter:
    """A number that a pass has counted."""

    pass_name: str
    name: str
    value: int


class _Report:
    diagnostics: tuple[Diagnostic, ...] = ()
    remarks: tuple[Remark, ...] = ()
    """Gathered only with `remarks=True`."""
    counters: tuple[Counter, ...] = ()
    printed: bytes = b""
    """What passes have printed through the host."""


class Output(bytes, _Report):
    """The bytes of a module, with all that was said on the way."""


class Error(Exception, _Report):
    """The input is bad or a pass has failed. It has all that was said until then."""


class UsageError(Error):
    """The options, the configuration or a plugin cannot be used."""
