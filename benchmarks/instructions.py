"""Instructions a character in the kernel's ARM builds, counted under qemu-user.

python benchmarks/instructions.py, with Debian's gcc-aarch64-linux-gnu and qemu-user. No timing
follows from these counts.
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from common import sports_docs

import spacy_cgcn
from spacy_cgcn.chinese.alphabet import fold
from spacy_cgcn.model.kernel.compiled import CompiledTagger
from spacy_cgcn.model.nn.tags import UNRESTRICTED
from spacy_cgcn.model.passages import Passages

sys.path.append(str(Path(__file__).parent.parent / "tests"))
import emulation  # noqa: E402

EMULATOR = emulation.ARM_TOOLS[1]
SENTENCES = 16  # As many as the LSTM takes at a time
LENGTH = 32


def count(program: Path, arrays: list[np.ndarray]) -> int:
    """qemu logs each block's instructions as it translates it, and each run of a block."""
    log = program.with_suffix(".log")
    command = [EMULATOR, "-d", "op,exec,nochain", "-D", log, program, "tag", str(len(arrays))]
    subprocess.run(command, input=emulation.dump(arrays), stdout=subprocess.DEVNULL, check=True)
    sizes, pending, total = {}, 0, 0
    with log.open() as lines:
        for line in lines:
            if line.startswith("Trace"):
                block = line[: line.index("[")]
                if pending:
                    sizes[block], pending = pending, 0
                total += sizes[block]
            elif line.startswith(" ---- "):  # An instruction starts.
                pending += 1
    return total


def main() -> None:
    shim = spacy_cgcn.load().get_pipe("cgcn_ner").shim
    texts = [fold(doc.text[:LENGTH]) for doc in sports_docs("dev") if len(doc) >= LENGTH]
    passages = Passages.join(texts[:SENTENCES], [np.full(LENGTH, UNRESTRICTED)] * SENTENCES)
    features = shim.inventory.encode(passages.text, shim.network.reads)
    for name in emulation.ARM_BUILDS:
        with TemporaryDirectory() as folder, torch.no_grad():
            build = emulation.emulated(name, Path(folder))
            tagger = CompiledTagger(build, shim.network, *shim.network.encoders)
            total = count(Path(folder, name), tagger.arguments(features, passages))
        print(f"{name}: {total / (SENTENCES * LENGTH):,.0f} instructions a character")


if __name__ == "__main__":
    main()
