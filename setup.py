"""The one thing that setup.cfg cannot declare: the prediction kernel."""

import os
import sys
from glob import glob

from setuptools import Extension, setup

KERNEL = "spacy_cgcn/model/kernel"

flags, link_flags = ["-O3"], []
if sys.platform == "win32":
    # MinGW's GCC spills AVX registers to a stack that it has not aligned for them.
    flags.append("-Wa,-muse-unaligned-vector-move")
    link_flags.append("-static")

builds = [
    Extension(
        f"spacy_cgcn.model.kernel._{name}",
        sources=[f"{KERNEL}/{name}.c"],
        depends=glob(f"{KERNEL}/include/*.h"),
        extra_compile_args=flags,
        extra_link_args=link_flags,
        py_limited_api=True,
        # Where it cannot be built, prediction runs in torch. A published wheel must have it.
        optional="CIBUILDWHEEL" not in os.environ,
    )
    for name in ("avx2", "avx512", "vnni", "neon", "dotprod")
]

setup(ext_modules=builds, options={"bdist_wheel": {"py_limited_api": "cp311"}})
