"""darktable exports a picture with OpenCL and without."""

import os
import re
import sqlite3
from pathlib import Path

import cv2

from cases import add_case, assert_close, main, output_of
from picture import draw

SIDECAR = """<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:darktable="http://darktable.sf.net/" darktable:xmp_version="5"
 darktable:auto_presets_applied="1" darktable:history_end="{count}" darktable:iop_order_version="2">
<darktable:history><rdf:Seq>{steps}</rdf:Seq></darktable:history>
</rdf:Description></rdf:RDF></x:xmpmeta>"""

STEP = """<rdf:li darktable:num="{0}" darktable:operation="{1}" darktable:modversion="{2}"
 darktable:params="{3}" darktable:enabled="1" darktable:multi_name="" darktable:multi_priority="0"/>"""


def export(name, *options):
    Path(name).unlink(missing_ok=True)
    log = output_of(["darktable-cli", "picture.png", "steps.xmp", name, "--core", "--configdir", "config",
                     "-d", "opencl", "-d", "perf", "--conf", "opencl=TRUE",
                     "--conf", "opencl_scheduling_profile=very fast GPU", *options],
                    os.environ | {"CLOVER_DEVICE_TYPE": "gpu"})
    return cv2.imread(name), log


def preset_step(number, module, preset):
    """darktable stores its built-in presets at its first start."""
    if not Path("config/data.db").exists():
        compare({})
    query = "select op_version, op_params from presets where operation = ? and name = ?"
    version, parameters = sqlite3.connect("config/data.db").execute(query, (module, preset)).fetchone()
    return STEP.format(number, module, version, parameters.hex())


def compare(presets):
    steps = "".join(preset_step(number, *item) for number, item in enumerate(presets.items()))
    Path("steps.xmp").write_text(SIDECAR.format(count=len(presets), steps=steps))
    cv2.imwrite("picture.png", draw(640, 480))
    actual, log = export("opencl.png")
    on_device = re.findall(r"processed `([^']+)' on GPU", log)
    colour_profiles = 2
    assert len(on_device) == len(presets) + colour_profiles, f"these ran on the device: {on_device}"
    assert_close(actual, export("cpu.png", "--disable-opencl")[0], 2, 0.005)


add_case("plain", compare, {})
add_case("tone", compare, {"exposure": "scene-referred default", "basecurve": "Canon EOS 6D",
                           "tonecurve": "Nikon D7000", "flip": "flip vertically"})
add_case("colour", compare, {"colorbalancergb": "basic colorfulness: vibrant colors",
                             "colorzones": "natural skin tones", "splittoning": "authentic sepia",
                             "graduatednd": "blue ND2 (soft)", "lowlight": "indoor dim"})
add_case("detail", compare, {"sharpen": "sharpen", "atrous": "clarity", "lowpass": "local contrast mask"})
add_case("denoise", compare, {"denoiseprofile": "wavelets: chroma only", "diffuse": "bloom"})

main()
