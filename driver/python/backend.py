"""maturin's build backend, with the `passmill` command added to the wheel.

The command is the real program and no entry point. It starts copies of itself, stands in for
compilers, and needs its own allocator and signal handlers, none of which suits an interpreter.
"""

from __future__ import annotations

import argparse
import json
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import maturin
from maturin import (  # noqa: F401
    get_requires_for_build_editable,
    get_requires_for_build_wheel,
    prepare_metadata_for_build_editable,
    prepare_metadata_for_build_wheel,
)

Settings = Mapping[str, Any]

# maturin packs the folder that has the module's name and this ending.
DATA = Path("passmill._native.data")


class UnsupportedOperation(Exception):
    """What PEP 517 has a backend raise when it can make a wheel but no source archive."""


def build_sdist(sdist_directory: str, config_settings: Settings | None = None) -> str:
    raise UnsupportedOperation("the wheel is built from a checkout of passmill")


def build_wheel(
    wheel_directory: str,
    config_settings: Settings | None = None,
    metadata_directory: str | None = None,
) -> str:
    with _command_as_data(config_settings):
        return maturin.build_wheel(wheel_directory, config_settings, metadata_directory)


def build_editable(
    wheel_directory: str,
    config_settings: Settings | None = None,
    metadata_directory: str | None = None,
) -> str:
    with _command_as_data(config_settings):
        return maturin.build_editable(wheel_directory, config_settings, metadata_directory)


@contextmanager
def _command_as_data(settings: Settings | None) -> Iterator[None]:
    command = _build_command(maturin.get_maturin_pep517_args(settings))
    (DATA / "scripts").mkdir(parents=True, exist_ok=True)
    try:
        shutil.copy(command, DATA / "scripts")
        yield
    finally:
        shutil.rmtree(DATA)


def _build_command(maturin_arguments: list[str]) -> str:
    """Builds the command with the profile and for the target that the module gets."""
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--profile", default="release")
    parser.add_argument("--target")
    parser.add_argument("--target-dir")
    chosen = vars(parser.parse_known_args(maturin_arguments)[0])
    flags = [f"--{key.replace('_', '-')}={value}" for key, value in chosen.items() if value]
    build = ["cargo", "build", "--locked", "--package=passmill", "--bin=passmill", *flags]
    lines = subprocess.check_output([*build, "--message-format=json-render-diagnostics"])
    programs = (json.loads(line).get("executable") for line in lines.splitlines())
    return str(next(program for program in programs if program))
