"""Does an encoder notice a sense that a word never had?

Words of any corpus take over the sentences of unrelated words. The score is the area under the ROC
curve with which a usage's distance from the word's earlier mean tells those usages from its own.

    python checks/new_senses.py CORPUS MODEL ...
"""

import sys

import numpy as np
from sklearn.metrics import roc_auc_score

import lscnb
from lscnb.measures import unit, word_vectors

WORDS = 16

corpus, *models = sys.argv[1:]
planted = lscnb.plant(lscnb.read_corpus(corpus), words=WORDS, shares=[0.5] * WORDS, per_period=20)
for model in models:
    vectors, scores = lscnb.embed(planted.usages.merge(planted.clusters), model), []
    for lemma in vectors.lemmas:
        usages, own = vectors.usages_of(lemma), unit(word_vectors(vectors, lemma))
        is_later = (usages["period"] == "2").to_numpy()
        distances = 1 - own[is_later] @ unit(own[~is_later].mean(axis=0))
        scores.append(roc_auc_score(usages["cluster"][is_later], distances))
    print(f"{model}: {np.mean(scores):.3f}")
