"""Finds phrases with gensim: CORPUS OUT SCORING THRESHOLD CONNECTORS. Writes each with its score, as JSON."""
import json
import sys

from gensim.models.phrases import ENGLISH_CONNECTOR_WORDS, Phrases

corpus, output, scoring, threshold, connectors = sys.argv[1:]
model = Phrases(
    (line.split() for line in open(corpus)),
    scoring="npmi" if scoring == "npmi" else "default",
    threshold=float(threshold),
    connector_words=ENGLISH_CONNECTOR_WORDS if connectors == "english" else frozenset(),
)
json.dump(model.export_phrases(), open(output, "w"))
