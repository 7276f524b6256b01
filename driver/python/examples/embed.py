"""Runs a plugin's pass on a file, in this process: embed.py PLUGIN PASS FILE"""

import sys
from pathlib import Path

import passmill


def main(plugin: str, pass_name: str, file: str) -> None:
    # A real program keeps its mill, and shares it between threads.
    mill = passmill.Mill(plugins=[plugin])
    output = mill.run(Path(file).read_bytes(), passes=[pass_name], remarks=True, name=file)
    for diagnostic in output.diagnostics:
        print(diagnostic, file=sys.stderr)
    for remark in output.remarks:
        print(f"{remark.kind}: {remark.message}", file=sys.stderr)
    for counter in output.counters:
        print(f"{counter.pass_name}: {counter.name} = {counter.value}", file=sys.stderr)
    sys.stdout.buffer.write(output)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    try:
        main(*sys.argv[1:])
    except passmill.Error as error:
        sys.exit(str(error))
