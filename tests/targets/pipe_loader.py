"""Loading pipe_swrast.so into copies of the real Clover, in the layouts that it is installed in."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

MODULE = Path(os.environ["GALLIUM_PIPE_SEARCH_DIR"]) / "pipe_swrast.so"
CLANG_PASS_FOLDER = MODULE.parent / "../../frontends/clover-compat/clang-pass"
SYSTEM = Path("/usr/lib/x86_64-linux-gnu")
CLOVER = SYSTEM / "libMesaOpenCL.so.1"
STOCK = max(SYSTEM.glob("gallium-pipe/pipe_swrast.so*"))  # .distrib, if gensw is installed

# Prints what loading the driver has made of a variable, as a child process would inherit it.
SHOW_VARIABLE = """
import ctypes, sys
ctypes.CDLL("libOpenCL.so.1").clGetPlatformIDs(0, None, ctypes.byref(ctypes.c_uint()))
getenv = ctypes.CDLL(None).getenv
getenv.restype = ctypes.c_char_p
print(getenv(sys.argv[1].encode()).decode(), end="")
"""


def run(command, **variables):
    environment = {name: str(value) for name, value in (os.environ | variables).items() if value is not None}
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True, timeout=60)


def list_devices(**variables):
    return run(["clinfo", "--list"], LP_CL=1, **variables)


def after_loading(name, **variables):
    return run(["/usr/bin/python3", "-c", SHOW_VARIABLE, name], **variables).stdout


class PipeLoader(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="gensw lib ")))

    def copy_clover(self, version=b"22.3.6"):
        """Returns the variables that select the copy, which finds our module in the place of Mesa's."""
        library, modules = self.folder / CLOVER.name, self.folder / "gallium-pipe"
        library.write_bytes(CLOVER.read_bytes().replace(b" Mesa 22.3.6", b" Mesa " + version))
        (self.folder / "copy.icd").write_text(f"{library}\n")
        modules.mkdir()
        (modules / MODULE.name).symlink_to(MODULE)
        (self.folder / "gensw").symlink_to(CLANG_PASS_FOLDER)
        return {"OCL_ICD_VENDORS": self.folder / "copy.icd", "GALLIUM_PIPE_SEARCH_DIR": modules}

    def test_clinfo_runs_to_its_end(self):
        result = run(["clinfo"])
        self.assertRegex(result.stdout, r"Device Name +gensw")
        self.assertRegex(result.stdout, r"Device Version +OpenCL 3\.0")
        self.assertIn("ICD loader properties", result.stdout)
        self.assertEqual(result.stderr, "")

    def test_only_the_entry_points_are_exported(self):
        symbols = run(["nm", "--dynamic", "--defined-only", "--just-symbols", MODULE]).stdout.split()
        others = [name for name in symbols if not name.startswith("gensw_")]
        self.assertEqual(others, ["swrast_driver_descriptor"])

    def test_other_drivers_go_to_the_stock_module(self):
        for driver in ["llvmpipe", None]:
            self.assertIn("llvmpipe", list_devices(GALLIUM_DRIVER=driver).stdout)

    def test_a_diverted_stock_module_is_found(self):
        variables = self.copy_clover()
        self.assertIn("gensw", list_devices(**variables).stdout)
        self.assertIn("holds no pipe_swrast.so", list_devices(GALLIUM_DRIVER=None, **variables).stderr)
        shutil.copy(STOCK, self.folder / "gallium-pipe/pipe_swrast.so.distrib")
        self.assertIn("llvmpipe", list_devices(GALLIUM_DRIVER=None, **variables).stdout)

    def test_another_clover_is_refused(self):
        result = list_devices(**self.copy_clover(b"23.1.9"))
        self.assertNotIn("gensw", result.stdout)
        self.assertRegex(result.stderr, r"gensw: .* Mesa 22\.3\.6, but .* Mesa 23\.1\.9")

    def test_the_libclc_cache_is_our_own_also_in_a_child(self):
        name = "MESA_SHADER_CACHE_DIR"
        ours = after_loading(name, MESA_SHADER_CACHE_DIR=self.folder)
        self.assertEqual(Path(ours).parent, self.folder)
        self.assertEqual(after_loading(name, MESA_SHADER_CACHE_DIR=ours), ours)
        stock = after_loading(name, MESA_SHADER_CACHE_DIR=ours, GALLIUM_DRIVER=None)
        self.assertEqual(stock, str(self.folder))

    def test_the_layer_is_listed_once_before_the_users(self):
        layers = after_loading("OPENCL_LAYERS", OPENCL_LAYERS="theirs.so")
        # The ICD loader cuts the list short as it reads it.
        self.assertRegex(layers, r"^[^:]*/gensw-layer\.so(:theirs\.so)?$")
        self.assertEqual(after_loading("OPENCL_LAYERS", OPENCL_LAYERS=layers), layers)


unittest.main()
