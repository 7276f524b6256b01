from collections.abc import Sequence
from os import PathLike

from ._values import Output

VERSION: str

_Source = tuple[str, bytes]

class Mill:
    def __new__(
        cls,
        config: str | PathLike[str] | None,
        config_text: str | None,
        plugins: Sequence[str | PathLike[str]],
        threads: int,
    ) -> Mill: ...
    def run(self, ir: _Source, options: dict[str, object]) -> Output: ...
    def verify(self, ir: _Source, options: dict[str, object]) -> Output: ...
    def translate(self, ir: _Source, to: int, options: dict[str, object]) -> Output: ...
    def link(self, all: Sequence[_Source], options: dict[str, object]) -> Output: ...
