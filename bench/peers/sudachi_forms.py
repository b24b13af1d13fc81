"""For each line of a JSON list: each token's place among the characters that are no spaces, and its normalised form."""
import json
import sys

from sudachipy import Dictionary, SplitMode

tokenizer = Dictionary().create()


def forms(line):
    start = 0
    for token in tokenizer.tokenize(line, SplitMode.C):
        length = len("".join(token.surface().split()))
        if length:
            yield f"{start} {length}", token.normalized_form()
        start += length


with open(sys.argv[1], encoding="utf-8") as lines:
    print(json.dumps([list(forms(line)) for line in json.load(lines)]))
