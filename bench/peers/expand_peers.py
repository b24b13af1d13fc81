"""Peers' scores for bench/expand.js, as JSON: `translation BASE DONOR WORDS` or `classify FEATURES`."""
import json
import sys

import numpy as np

if sys.argv[1] == "translation":
    from gensim.models import KeyedVectors, TranslationMatrix

    base, donor = (KeyedVectors.load_word2vec_format(path, binary=True) for path in sys.argv[2:4])
    held_out = json.load(open(sys.argv[4]))
    hidden = set(held_out)
    model = TranslationMatrix(donor, base, [(word, word) for word in donor.index_to_key if word in base and word not in hidden])
    predicted = np.array([donor.get_vector(word, norm=True) for word in held_out]) @ model.translation_matrix
    scores = predicted @ base.get_normed_vectors().T
    own = scores[np.arange(len(held_out)), [base.key_to_index[word] for word in held_out]]
    print(json.dumps(float(((scores > own[:, None]).sum(1) < 10).mean())))
else:
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import PredefinedSplit, cross_val_score
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    given = json.load(open(sys.argv[2]))
    model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=2000))
    print(json.dumps(cross_val_score(model, np.array(given["features"]), given["labels"], cv=PredefinedSplit(given["folds"])).mean()))
