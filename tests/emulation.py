"""The kernel's ARM builds on an x86 machine: cross-compiled, and run by qemu-user."""

import subprocess
from functools import partial
from pathlib import Path

import numpy as np

from spacy_cgcn.model import kernel

HARNESS = Path(__file__).parent / "model" / "kernel_harness.c"
ARM_TOOLS = ("aarch64-linux-gnu-gcc", "qemu-aarch64")
ARM_BUILDS = {"neon": (), "dotprod": ("-DDOTPROD",)}


def compile_harness(compiler, header, output, *flags):
    include = Path(kernel.__file__).parent / "include"
    options = ["-Wall", "-Werror", f"-I{include}", f'-DARCHITECTURE="{header}"', *flags]
    subprocess.run([compiler, *options, HARNESS, "-o", output], check=True)


class HarnessBuild:
    """Stands in for a build's module; each call is a run of `command`."""

    def __init__(self, *command, byte_depth):
        self.MOST_BYTE_DEPTH = byte_depth
        for name in ("tag", "index_words", "find_words", "match_words"):
            setattr(self, name, partial(_call, [*command, name]))


def emulated(name, folder):
    compile_harness(ARM_TOOLS[0], "arm.h", folder / name, "-O3", "-static", *ARM_BUILDS[name])
    return HarnessBuild(ARM_TOOLS[1], folder / name, byte_depth=1024 if name == "dotprod" else 0)


def dump(arrays):
    pieces = []
    for array in arrays:
        kind = ord(array.dtype.kind) << 8 | array.itemsize
        head = [kind, array.flags.writeable, array.ndim, *(*array.shape, 1, 1, 1, 1)[:4]]
        pieces += [np.array(head, np.uint64).tobytes(), array.tobytes()]
    return b"".join(pieces)


def _call(command, *arrays):
    done = subprocess.run([*command, str(len(arrays))], input=dump(arrays), capture_output=True)
    if done.returncode == 1:
        raise ValueError(done.stderr.decode())
    assert done.returncode == 0, done.stderr.decode()
    read = 0
    for array in arrays:
        if array.flags.writeable:
            array.flat = np.frombuffer(done.stdout, array.dtype, array.size, read)
            read += array.nbytes
