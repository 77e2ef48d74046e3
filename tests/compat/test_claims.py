from lscnb.evaluation import hellrich_hahn
from lscnb.word2vec import claims


def test_the_second_papers_claims_hold_on_its_own_table():
    assert {claim["here"] for claim in claims.of_table(hellrich_hahn())} == {"holds"}
    swapped = hellrich_hahn().replace({"negative": "hierarchical", "hierarchical": "negative"})
    assert claims.of_table(swapped)[1]["here"] == "does not hold"
