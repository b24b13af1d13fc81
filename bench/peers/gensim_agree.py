"""Opens umekomi's files with gensim and safetensors, writes them again, and prints gensim's scores as JSON."""

import json
import sys

import numpy
import pyarrow.parquet
from gensim.models import KeyedVectors
from safetensors.numpy import load_file
from scipy.optimize import linear_sum_assignment

folder, analogies, *pair_files = sys.argv[1:]
vectors = KeyedVectors.load_word2vec_format(f"{folder}/ours.bin", binary=True)
text = KeyedVectors.load_word2vec_format(f"{folder}/ours.vec")
glove = KeyedVectors.load_word2vec_format(f"{folder}/ours.glove", no_header=True)
native = load_file(f"{folder}/ours.safetensors")
table = pyarrow.parquet.read_table(f"{folder}/ours.parquet")
lines = lambda name: open(f"{folder}/{name}").read().split("\n")[:-1]
for words, rows in [
    (lines("ours.words.txt"), numpy.load(f"{folder}/ours.npy")),
    (lines("ours.metadata.tsv"), numpy.loadtxt(f"{folder}/ours.tsv", "f4", delimiter="\t")),
    (table["word"].to_pylist(), numpy.stack(table["vector"].to_numpy())),
    (text.index_to_key, text.vectors),
    (glove.index_to_key, glove.vectors),
    (json.loads(native["words"].tobytes()), native["vectors"]),
]:
    assert words == vectors.index_to_key and numpy.array_equal(rows, vectors.vectors)

vectors.save_word2vec_format(f"{folder}/theirs.bin", binary=True)
vectors.save_word2vec_format(f"{folder}/theirs.vec")
vectors.save_word2vec_format(f"{folder}/theirs.glove", write_header=False)
pyarrow.parquet.write_table(table, f"{folder}/theirs.parquet")

# With each token repeated to a common length, word mover's distance is an assignment problem.
a, b = (numpy.array([vectors.get_vector(word, norm=True) for word in text.split()]) for text in
        ("the president greets the press " * 7, "a leader speaks to media in chicago " * 5))
costs = numpy.linalg.norm(a[:, None] - b, axis=2)

_, sections = vectors.evaluate_word_analogies(analogies, restrict_vocab=30000)
pairs = [vectors.evaluate_word_pairs(path) for path in pair_files]
print(json.dumps({
    "sections": [[len(s["correct"]), len(s["correct"]) + len(s["incorrect"])] for s in sections[:-1]],
    "pairs": [[float(pearson[0]), float(spearman[0])] for pearson, spearman, _ in pairs],
    "cosmul": [word for word, _ in vectors.most_similar_cosmul(["king", "woman"], ["man"])],
    "others": [vectors.rank("paris", "tokyo"), vectors.doesnt_match(["breakfast", "cereal", "dinner", "lunch"])],
    "wmd": float(costs[linear_sum_assignment(costs)].mean()),
    "neighbors": [word for word, _ in vectors.most_similar(["king", "woman"], ["man"])],
}))
