"""`cgcn info`"""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(args: argparse.Namespace) -> None:
    import json
    import platform
    from importlib.metadata import version
    from pathlib import Path

    import torch

    from .. import pretrained
    from ..model.kernel.builds import describe_backend

    libraries = ", ".join(f"{name} {version(name)}" for name in ("spacy", "torch"))
    system = f"{platform.system()} {platform.machine()}"
    print(f"spacy-cgcn {version('spacy-cgcn')}")
    print(f"Python {platform.python_version()} on {system}; {libraries}")
    print(f"Backend: {describe_backend()}")
    print(f"Threads: {torch.get_num_threads()}")
    print("Built-in pipelines:")
    for path in sorted(Path(pretrained.__file__).parent.glob("*/meta.json")):
        meta = json.loads(path.read_text(encoding="utf-8"))
        labels = [label for own in meta["labels"].values() for label in own]
        print(f"  {path.parent.name} {meta['version']}: {', '.join(labels)}")
