"""expand with gensim and NumPy: BASE DONOR OUT. One whitened map, a held-out report, a final fit and a written file.

It does less than umekomi does: it tries no other method, and estimates no lengths or confidences.
"""
import sys

import numpy as np
from gensim.models import KeyedVectors


def unit(rows):
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-20)


def power(matrix, exponent):
    values, vectors = np.linalg.eigh(matrix)
    return (vectors * np.maximum(values, 1e-9) ** exponent) @ vectors.T


def fit(source, target):
    mean_x, mean_y = source.mean(0), target.mean(0)
    x, y = source - mean_x, target - mean_y
    whiten = power(x.T @ x, -0.5)
    u, s, vt = np.linalg.svd(whiten @ (x.T @ y) @ power(y.T @ y, -0.5), full_matrices=False)
    weights = whiten @ (u * np.sqrt(s)) @ vt @ power(y.T @ y, 0.5)
    spread = np.sqrt((y * y).sum(1).mean())
    return lambda rows: unit(unit((unit(rows) - mean_x) @ weights) * spread + mean_y)


base_path, donor_path, output = sys.argv[1:]
base, donor = (KeyedVectors.load_word2vec_format(path, binary=path.endswith(".bin")) for path in (base_path, donor_path))
pairs = np.array([(row, base.key_to_index[word]) for row, word in enumerate(donor.index_to_key) if word in base])
np.random.default_rng(1).shuffle(pairs)
x, y = unit(donor.vectors[pairs[:, 0]]), unit(base.vectors[pairs[:, 1]])

held_out = int(max(500, min(2000, 1e11 / base.vectors.size)))
predicted = fit(x[held_out:], y[held_out:])(x[:held_out])
base.fill_norms()
places = []
for start in range(0, held_out, 250):
    scores = predicted[start : start + 250] @ base.vectors.T / base.norms
    own = scores[np.arange(len(scores)), pairs[start : start + len(scores), 1]]
    places.extend((scores > own[:, None]).sum(1))
print(np.mean(np.array(places) < 1), np.mean(np.array(places) < 10), (predicted * y[:held_out]).sum(1).mean())

new = [row for row, word in enumerate(donor.index_to_key) if word not in base]
added = fit(x, y)(donor.vectors[new]) * np.median(base.norms)
base.add_vectors([donor.index_to_key[row] for row in new], added)
base.expandos.clear()  # Counts that add_vectors does not extend.
base.save_word2vec_format(output, binary=output.endswith(".bin"))
