"""Trains gensim's PoincareModel for some epochs, and prints the seconds that the epochs alone took."""

import sys
import time

from gensim.models.poincare import PoincareModel, PoincareRelations

edges, dim, epochs = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
model = PoincareModel(PoincareRelations(edges), size=dim, burn_in=0)
start = time.perf_counter()
model.train(epochs=epochs)
print(time.perf_counter() - start)
