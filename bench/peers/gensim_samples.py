"""Compares umekomi's reading of other tools' files with gensim's, or with fastText's own: SAMPLES READ."""
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors
from gensim.models.fasttext import load_facebook_vectors
from safetensors.numpy import load_file


def by_fasttext(path, words):
    program = Path(sys.executable).with_name("fasttext")
    printed = subprocess.run([program, "print-word-vectors", path], input=" ".join(words), text=True, capture_output=True, check=True)
    return np.array([line.split(" ")[1:-1] for line in printed.stdout.split("\n")[:-1]], "f4")


def word2vec(**options):
    return lambda path, _: KeyedVectors.load_word2vec_format(path, unicode_errors="replace", **options).vectors


def printed_beside(path, words):
    """The .vec that fastText wrote with the model."""
    assert path.endswith(".bin")
    return word2vec()(path[:-4] + ".vec", words)


readers = [lambda path, _: load_facebook_vectors(path).vectors, word2vec(), word2vec(no_header=True), word2vec(binary=True), by_fasttext, printed_beside]
for path in sorted(Path(sys.argv[1]).rglob("*")):
    read = Path(sys.argv[2], f"sample-{path.name}.safetensors")
    if not read.exists():
        continue
    ours = load_file(read)
    verdict = "no peer reads it"
    for reader in readers:
        try:
            theirs = reader(str(path), json.loads(ours["words"].tobytes()))
        except Exception:
            continue
        verdict = "DIFFERENT"
        if theirs.shape == ours["vectors"].shape and np.allclose(theirs, ours["vectors"], rtol=1e-4, atol=1e-6):
            verdict = "equal"
            break
    print(f"{path.name}: {verdict}")
