"""Trains gensim's Word2Vec or FastText by its fastest route, corpus_file. Takes umekomi's option names as JSON."""

import json
import sys

from gensim.models import FastText, Word2Vec
from gensim.models.fasttext import save_facebook_model

corpus, output, options = sys.argv[1], sys.argv[2], json.loads(sys.argv[3])
hierarchical = options["loss"] == "hierarchical"
ngrams = dict(zip(["min_n", "max_n"], map(int, options["subwords"].split("-")))) if "subwords" in options else {}
model = (FastText if ngrams else Word2Vec)(
    **ngrams,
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
if ngrams:
    save_facebook_model(model, output)
else:
    model.wv.save_word2vec_format(output, binary=True)
