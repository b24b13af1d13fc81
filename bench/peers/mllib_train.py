"""Trains Spark MLlib's Word2Vec, which is skip-gram with hierarchical softmax: CORPUS OUT SHARDS EPOCHS."""
import sys

import numpy as np
from pyspark.ml.feature import Word2Vec
from pyspark.sql import SparkSession, functions

corpus, output, shards, epochs = sys.argv[1:]
spark = SparkSession.builder.getOrCreate()
sentences = spark.read.text(corpus).select(functions.split("value", " ").alias("words"))
model = Word2Vec(inputCol="words", vectorSize=100, windowSize=5, minCount=5, numPartitions=int(shards), maxIter=int(epochs), seed=1).fit(sentences)
counts = sentences.select(functions.explode("words").alias("word")).groupBy("word").count()
rows = model.getVectors().join(counts, "word").where("word != ''").orderBy(functions.desc("count")).collect()
with open(output, "wb") as file:
    file.write(f"{len(rows)} 100\n".encode())
    for row in rows:
        file.write(row.word.encode() + b" " + np.asarray(row.vector, "f4").tobytes())
