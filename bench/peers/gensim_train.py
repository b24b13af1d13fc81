"""Trains gensim's Word2Vec by its fastest route, corpus_file. Takes umekomi's option names as JSON."""

import json
import sys

from gensim.models import Word2Vec

corpus, output, options = sys.argv[1], sys.argv[2], json.loads(sys.argv[3])
hierarchical = options["loss"] == "hierarchical"
model = Word2Vec(
    corpus_file=corpus,
    sg=int(options["model"] == "skipgram"),
    hs=int(hierarchical),
    negative=0 if hierarchical else options["negative"],
    vector_size=options["dim"],
    window=options["window"],
    min_count=options["minCount"],
    sample=options["sample"],
    epochs=options["epochs"],
    alpha=options["lr"],
    workers=options["threads"],
    seed=options["seed"],
)
model.wv.save_word2vec_format(output, binary=True)
