"""Does `discover` find senses that are planted in a real corpus?

Each of some words takes an unrelated word's place, until those are 30% of its later usages. A
word counts only if the sense that rose is mostly planted usages, since it may have changed anyway.

    python checks/planted_senses.py CORPUS MODEL
"""

import sys
import warnings

import lscnb
from lscnb.papers.evaluation import with_planted_senses

warnings.simplefilter("ignore")
source, model = sys.argv[1:]
corpus = lscnb.read_corpus(source)
altered, words = with_planted_senses(corpus)
own = set(lscnb.find_usages(corpus, words, per_period=None)["context"])

for way, named in (("named", {"words": words}), ("scanned", {})):
    found = lscnb.discover(altered, model=model, **named)
    usages = found.usages[found.usages["lemma"].isin(words)]
    is_planted = (~usages["context"].isin(own)).groupby([usages["lemma"], usages["name"]]).mean()
    rose = found.words.loc[[word for word in words if word in found.changed], "to"]
    seen = [word for word, sense in rose.items() if is_planted.get((word, sense), 0) > 0.5]
    print(f"{way}: {len(seen)} of {len(words)} found:", *seen, flush=True)
