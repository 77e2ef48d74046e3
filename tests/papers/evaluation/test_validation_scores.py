from lscnb.corpus.benchmark import Benchmark
from lscnb.papers.evaluation import with_few_labels


def test_only_words_with_two_sizeable_senses_are_sorted_and_each_sense_gets_its_labels(usages):
    """Bank has two senses of 12 usages, stock has senses of 23 and 1, and post has one."""
    is_second = usages.eval(
        "lemma == 'bank' & period == '2000' | lemma == 'stock' & id == '2000-0'"
    )
    clusters = usages[["lemma", "id"]].assign(cluster=is_second.astype(int))
    table = with_few_labels(Benchmark("toy", usages, clusters=clusters), 3)
    assert set(table["lemma"]) == {"bank"}
    assert table["sense"].value_counts().to_dict() == {"": 18, "gold 0": 3, "gold 1": 3}
