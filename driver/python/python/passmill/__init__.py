"""Runs LLVM IR passes in your own process, on text or bitcode in memory.

    mill = passmill.Mill(config="plugins.toml", plugins=["libacme.so"])
    output = mill.run(ir, passes=["acme"])

A plugin is native code in your process: one that crashes, exits or hangs does that to you.
"""

from __future__ import annotations

from collections.abc import Sequence
from os import PathLike
from typing import Literal

from . import _native
from ._values import Counter, Diagnostic, Error, Output, Remark, UsageError

__all__ = ["Counter", "Diagnostic", "Error", "Mill", "Output", "Remark", "UsageError"]
__version__: str = _native.VERSION

_Ir = bytes | bytearray | memoryview | str
_Format = Literal["text", "bitcode"]
_NAME = "<input>"


class Mill:
    """A configuration and its plugins. Any number of threads may use one at once.

    Each call gives up the GIL while it works, and raises `Error` if it fails. A keyword means what
    the command's flag of its name does; `name` is what messages call the input, and the output has
    the input's `format` unless one is given.
    """

    def __init__(
        self,
        config: str | PathLike[str] | None = None,
        plugins: Sequence[str | PathLike[str]] = (),
        *,
        config_text: str | None = None,
        threads: int = 1,
    ) -> None:
        """Loads a `plugins.toml` or the text of one, and the `plugins`, and nothing else.

        With 2 or more `threads`, the mill has that many of its own for large modules.
        """
        if config is not None and config_text is not None:
            raise TypeError("give `config` or `config_text`, not both")
        self._native = _native.Mill(config, config_text, plugins, threads)

    def run(
        self,
        ir: _Ir,
        passes: Sequence[str] | None = None,
        *,
        pipeline: str | None = None,
        set: Sequence[str] | None = None,
        functions: Sequence[str] | None = None,
        llvm: int | None = None,
        whole_program: bool | None = None,
        data_layout: str | None = None,
        translate_to: int | None = None,
        format: _Format | None = None,
        remarks: bool = False,
        name: str = _NAME,
    ) -> Output:
        """Runs the `passes`, or else a pipeline of the configuration: by default, `default`.

        Each item of `set` is `"PASS.KEY=VALUE"`.
        """
        if passes is not None and pipeline is not None:
            raise TypeError("give `passes` or `pipeline`, not both")
        options: dict[str, object] = {
            "passes": passes,
            "pipeline": pipeline,
            "set": set,
            "functions": functions,
            "llvm": llvm,
            "whole_program": whole_program,
            "data_layout": data_layout,
            "translate_to": translate_to,
            "format": format,
            "remarks": remarks,
        }
        return self._native.run((name, _bytes(ir)), options)

    def verify(
        self, ir: _Ir, *, llvm: int | None = None, name: str = _NAME
    ) -> tuple[Diagnostic, ...]:
        """Checks each module of `ir`, which may be an archive, and gives the warnings."""
        return self._native.verify((name, _bytes(ir)), {"llvm": llvm}).diagnostics

    def translate(
        self,
        ir: _Ir,
        to: int,
        *,
        llvm: int | None = None,
        format: _Format | None = None,
        remarks: bool = False,
        name: str = _NAME,
    ) -> Output:
        """Translates a module for the major version `to` of LLVM, and runs no pass."""
        options: dict[str, object] = {"llvm": llvm, "format": format, "remarks": remarks}
        return self._native.translate((name, _bytes(ir)), to, options)

    def link(
        self,
        inputs: Sequence[_Ir],
        *,
        only_needed: bool = False,
        llvm: int | None = None,
        format: _Format | None = None,
        names: Sequence[str] | None = None,
    ) -> Output:
        """Links the other inputs into the first, and runs no pass."""
        if isinstance(inputs, (str, bytes)):
            raise TypeError("`inputs` is a sequence of modules")
        if names is None:
            names = [f"<input {number + 1}>" for number in range(len(inputs))]
        options: dict[str, object] = {"only_needed": only_needed, "llvm": llvm, "format": format}
        return self._native.link(list(zip(names, map(_bytes, inputs), strict=True)), options)


def _bytes(ir: _Ir) -> bytes:
    """Copies what another thread could change."""
    if isinstance(ir, bytes):
        return ir
    return ir.encode() if isinstance(ir, str) else memoryview(ir).tobytes()
