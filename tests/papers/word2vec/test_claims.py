from lscnb.papers.evaluation import hellrich_hahn
from lscnb.papers.word2vec import judge_claims


def test_with_the_methods_swapped_only_the_claims_for_negative_sampling_fail():
    swap = {"negative": "hierarchical", "hierarchical": "negative"}
    claims = judge_claims({"protocols": hellrich_hahn().replace({"training": swap})})
    assert claims.query("here != 'holds'")["claim"].tolist() == [
        "Negative sampling is more reliable than hierarchical softmax",
        "Negative sampling is more accurate",
    ]
