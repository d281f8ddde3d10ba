"""Mapping a function over batches: here, in local processes, or on a Dask cluster.

For example:

    def count(model, texts):                    # top-level, so that workers can import it
        nlp = load_once(spacy_cgcn.load, model)
        return [len(doc.ents) for doc in nlp.pipe(texts)]

    with open_pool(workers=2) as pool:
        for counts in pool.map(partial(count, locate(model)), batches):
            ...
"""

from .models import load_once, locate, unload
from .pool import Pool, add_worker_arguments, open_pool

__all__ = ["Pool", "add_worker_arguments", "load_once", "locate", "open_pool", "unload"]
