"""What driver/examples/measure.rs does, through the Python module."""

import math
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import passmill

BATCH = 50


def main(plugin: str, pass_list: str, file: str, threads: int, runs: int) -> None:
    mill = passmill.Mill(plugins=[plugin])
    passes = [name for name in pass_list.split(",") if name]
    ir = Path(file).read_bytes()
    expected = mill.run(ir, passes=passes)

    def time_batch() -> float:
        start = time.perf_counter()
        for _ in range(BATCH):
            assert mill.run(ir, passes=passes) == expected
        return (time.perf_counter() - start) * 1e6 / BATCH

    def work(_thread: int) -> float:
        return min(time_batch() for _ in range(math.ceil(runs / (threads * BATCH))))

    for _round in range(2):
        with ThreadPoolExecutor(threads) as pool:
            least = min(pool.map(work, range(threads)))
        print(least, Path("/proc/self/statm").read_text().split()[1])


main(sys.argv[1], sys.argv[2], sys.argv[3], int(sys.argv[4]), int(sys.argv[5]))
