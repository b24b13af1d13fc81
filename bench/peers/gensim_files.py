"""Times one piece of work on vector files with gensim or NumPy: WORK FOLDER. Prints JSON."""
import json
import sys
import time

import numpy as np
from gensim.models import KeyedVectors

work, folder = sys.argv[1:]


def timed(action):
    start = time.perf_counter()
    result = action()
    return time.perf_counter() - start, result


def batch(units, rows):
    """The fastest plain NumPy that was found: a product for 250 queries at a time, and a partial sort."""
    found = []
    for start in range(0, len(rows), 250):
        scores = units[rows[start : start + 250]] @ units.T
        best = np.argpartition(scores, -11, axis=1)[:, -11:]
        order = np.argsort(-np.take_along_axis(scores, best, 1), axis=1)
        found.extend(np.take_along_axis(best, order, 1)[:, 1:].tolist())
    return found


if work == "first":
    print(json.dumps(KeyedVectors.load(f"{folder}/gensim.kv", mmap="r").most_similar("w7")))
elif work == "read-text":
    print(json.dumps({"readText": timed(lambda: KeyedVectors.load_word2vec_format(f"{folder}/ours.vec"))[0]}))
else:
    seconds, vectors = timed(lambda: KeyedVectors.load_word2vec_format(f"{folder}/given.bin", binary=True))
    result = {"readBinary": seconds}
    vectors.save(f"{folder}/gensim.kv")
    if work == "all":
        result["writeText"] = timed(lambda: vectors.save_word2vec_format(f"{folder}/gensim.vec"))[0]
    queries = [timed(lambda: vectors.most_similar(vectors.index_to_key[row])) for row in range(0, 3000, 100)]
    result["query"] = float(np.median([seconds for seconds, _ in queries]))
    result["neighbors"] = [[word for word, _ in found] for _, found in queries]
    units = vectors.get_normed_vectors()
    result["batch"], rows = timed(lambda: batch(units, np.arange(1000)))
    result["batchNeighbors"] = [[vectors.index_to_key[row] for row in found] for found in rows]
    print(json.dumps(result))
