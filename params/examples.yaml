# The executed copies in examples/notebooks; `make examples` renews them.
name: examples

# English is computed afresh. The other benchmarks and models are read from figures/, and marked †.
benchmarks: [en]
models: [bert, sense-small-2]
stored_results: figures
# So are the slowest results: AP+JSD and WiDiD on all 1,562 layer combinations, and the 80 recipes.
stored_kinds:
  [combinations-ap_jsd, combinations-widid, held-out-ap_jsd, held-out-widid, recipes]
strict: true
language: en
keep_undecided: true # as in paper.yaml, whose results are the stored ones
recorded_gpt4: true
graph_benchmark: de
graph_word: Eintagsfliege
published_rows: [bert, xl-lexeme]
intervals: true

# word2vec on the novels, with less text and training than the stored study that is shown beside it.
w2v_corpus: eltec
w2v_whole_period: 1908-1920
w2v_sample_period: 1908-1920
w2v_first_year: 1868
w2v_period_years: 20
w2v_sample_size: 100000
w2v_dimensions: 48
w2v_max_epochs: 4
w2v_whole_downsampling: 0.001
w2v_sample_learning_rate: 0.025
w2v_change_period: 1840-1847

# The State of the Union addresses.
corpus: sotu
model: sense-small-2 # the default is slower and more accurate
words: [utility, uniform, treaty]
definitions:
  - utility/usefulness = the quality of being useful
  - utility/service = a company that supplies the public with electricity, gas or water
examples: # "public utility" has both senses, which the definitions alone do not tell apart
  - utility/usefulness = by the test of public utility
  - utility/usefulness = would be of great public utility
  - utility/service = franchises to the public utilities of cities
# The validation notebook scans them three times, each with a quarter of the usual candidates.
validate_scan: true
candidates: 100
