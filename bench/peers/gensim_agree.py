"""Opens umekomi's files with gensim and safetensors, writes them again, and prints gensim's scores as JSON."""

import json
import sys

import numpy
from gensim.models import KeyedVectors
from safetensors.numpy import load_file

folder, analogies, *pair_files = sys.argv[1:]
vectors = KeyedVectors.load_word2vec_format(f"{folder}/ours.bin", binary=True)
text = KeyedVectors.load_word2vec_format(f"{folder}/ours.vec")
glove = KeyedVectors.load_word2vec_format(f"{folder}/ours.glove", no_header=True)
native = load_file(f"{folder}/ours.safetensors")
for words, rows in [
    (text.index_to_key, text.vectors),
    (glove.index_to_key, glove.vectors),
    (json.loads(native["words"].tobytes()), native["vectors"]),
]:
    assert words == vectors.index_to_key and numpy.array_equal(rows, vectors.vectors)

vectors.save_word2vec_format(f"{folder}/theirs.bin", binary=True)
vectors.save_word2vec_format(f"{folder}/theirs.vec")
vectors.save_word2vec_format(f"{folder}/theirs.glove", write_header=False)

_, sections = vectors.evaluate_word_analogies(analogies, restrict_vocab=30000)
pairs = [vectors.evaluate_word_pairs(path) for path in pair_files]
print(json.dumps({
    "sections": [[len(s["correct"]), len(s["correct"]) + len(s["incorrect"])] for s in sections[:-1]],
    "pairs": [[float(pearson[0]), float(spearman[0])] for pearson, spearman, _ in pairs],
    "neighbors": [word for word, _ in vectors.most_similar(["king", "woman"], ["man"])],
}))
