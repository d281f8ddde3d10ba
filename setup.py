"""The one thing that setup.cfg cannot declare: the prediction kernel."""

from glob import glob

from setuptools import Extension, setup

builds = [
    Extension(
        f"spacy_cgcn.model.kernel._{name}",
        sources=[f"spacy_cgcn/model/kernel/{name}.c"],
        depends=glob("spacy_cgcn/model/kernel/*.h"),
        extra_compile_args=["-O3"],
        py_limited_api=True,
        optional=True,  # Where it cannot be built, prediction runs in torch.
    )
    for name in ("avx2", "avx512", "vnni")
]

setup(ext_modules=builds, options={"bdist_wheel": {"py_limited_api": "cp311"}})
