"""The installed module. `CASTS_PLUGIN` is a build of generic-cast-to-ptr."""

import ctypes
import os
import pickle
import sys
import threading
import unittest
from pathlib import Path

import passmill

PASS = "generic-cast-to-ptr"
PLUGIN = Path(os.environ["CASTS_PLUGIN"])
KERNEL = (Path(__file__).parents[3] / "tests/src/kernel.ll").read_text()
FOLDED = b"%generic_cast_to_ptr = "


class MillTest(unittest.TestCase):
    def setUp(self) -> None:
        config = f"pipeline.default.passes = ['{PASS}']"
        self.mill = passmill.Mill(plugins=[PLUGIN], config_text=config)

    def test_takes_strings_and_any_bytes(self) -> None:
        data = KERNEL.encode()
        inputs: list[str | bytes | bytearray | memoryview]
        inputs = [KERNEL, data, bytearray(data), memoryview(data)]
        outputs = {self.mill.run(ir) for ir in inputs}
        self.assertEqual(len(outputs), 1)
        self.assertIn(FOLDED, outputs.pop())

    def test_two_mills_load_one_plugin(self) -> None:
        other = passmill.Mill(plugins=[PLUGIN])
        self.assertEqual(other.run(KERNEL, passes=[PASS]), self.mill.run(KERNEL))

    @unittest.skipUnless("LIBPASSMILL" in os.environ, "LIBPASSMILL names no C library")
    def test_the_c_library_loads_it_too(self) -> None:
        library, mill = ctypes.CDLL(os.environ["LIBPASSMILL"]), ctypes.c_void_p()
        settings = (ctypes.c_char_p * 2)(b"plugin=" + bytes(PLUGIN), None)
        library.passmill_mill_new(settings, ctypes.byref(mill))
        self.assertTrue(mill)
        self.assertIn("/passmill-plugin-", Path("/proc/self/maps").read_text())
        self.assertIn(FOLDED, self.mill.run(KERNEL))

    def test_an_output_has_what_was_said(self) -> None:
        output = pickle.loads(pickle.dumps(self.mill.run(KERNEL, remarks=True)))
        (remark,) = output.remarks
        self.assertEqual((remark.kind, remark.pass_name), ("applied", PASS))
        self.assertEqual((remark.function, remark.input_line), ("increment", 8))
        self.assertIn(passmill.Counter(PASS, "casts", 1), output.counters)
        self.assertEqual((output.diagnostics, output.printed), ((), b""))

    def test_an_error_has_the_diagnostics(self) -> None:
        with self.assertRaises(passmill.Error) as caught:
            self.mill.verify("\n  nonsense", name="k.ll")
        error = pickle.loads(pickle.dumps(caught.exception))
        (found,) = error.diagnostics
        self.assertEqual((found.severity, found.file), ("error", "k.ll"))
        self.assertEqual((found.line, found.column), (2, 3))
        self.assertEqual((type(error), str(error)), (passmill.Error, str(found)))

    def test_wrong_arguments(self) -> None:
        with self.assertRaisesRegex(passmill.UsageError, "unknown pass `no`"):
            self.mill.run(KERNEL, passes=["no"])
        with self.assertRaisesRegex(passmill.UsageError, "missing.toml"):
            passmill.Mill(config="missing.toml")
        with self.assertRaisesRegex(TypeError, "`passes`"):
            self.mill.run(KERNEL, passes=PASS)
        with self.assertRaisesRegex(ValueError, "`format`"):
            self.mill.run(KERNEL, format="elf")  # type: ignore[arg-type]
        with self.assertRaises(TypeError):
            self.mill.run(7)  # type: ignore[arg-type]

    def test_verify_translate_and_link(self) -> None:
        bitcode = self.mill.translate(KERNEL, 14, format="bitcode")
        self.assertEqual((bitcode[:2], self.mill.verify(bitcode)), (b"BC", ()))
        self.assertIn(b"i32 addrspace(1)*", self.mill.run(bitcode, passes=[], format="text"))
        inputs = ["@a = global ptr @b\n@b = external global i8", "@b = global i8 7\n@c = global i8 8"]
        self.assertIn(b"i8 8", self.mill.link(inputs))
        needed = self.mill.link(inputs, only_needed=True)
        self.assertEqual((b"i8 7" in needed, b"i8 8" in needed), (True, False))

    def test_other_threads_run_meanwhile(self) -> None:
        # With so long an interval, a thread gets the GIL only when another gives it up.
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)
        may_run, has_run = threading.Event(), threading.Event()

        def other() -> None:
            may_run.wait()
            has_run.set()

        threading.Thread(target=other).start()
        may_run.set()
        runs = 0
        while runs < 100_000 and not has_run.is_set():
            self.mill.run(KERNEL)
            runs += 1
        self.assertTrue(has_run.is_set())


if __name__ == "__main__":
    unittest.main()
