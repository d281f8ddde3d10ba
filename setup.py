"""The one thing that setup.cfg cannot declare: the prediction kernel."""

from glob import glob

from setuptools import Extension, setup

kernel = Extension(
    "spacy_cgcn.kernel._avx2",
    sources=["spacy_cgcn/kernel/module.c"],
    depends=glob("spacy_cgcn/kernel/*.h"),
    extra_compile_args=["-O3"],
    py_limited_api=True,
    optional=True,  # Where it cannot be built, prediction runs in torch.
)

setup(ext_modules=[kernel], options={"bdist_wheel": {"py_limited_api": "cp311"}})
