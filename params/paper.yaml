# Both papers. This study, whole or narrowed to some of its benchmarks and models, also writes
# figures/. With any other change it writes only runs/paper/.
name: paper

# Periti and Tahmasebi (2024)
benchmarks: [en, la, de, sv, es, ru12, ru23, ru13, no12, no23, zh]
# Those from sense-small on are our own.
models:
  [bert, mbert, xlmr, xl-lexeme, sense-small, sense-base, sense-small-2, sense-base-2, sense-large,
   sense-large-2]
measures: [apd, prt, ap_jsd, widid]
# AP+JSD and WiDiD try all 1,562 layer combinations on these. On any left out, they try a sample.
whole_sweeps: [en, la, de, sv, es, ru12, ru23, ru13, no12, no23, zh]
clustering_sample: 100
keep_undecided: true # the published numbers average in "cannot decide" as a rating of 0
recorded_gpt4: true
graph_benchmark: de
graph_word: Eintagsfliege

# Hellrich and Hahn (2016), scaled to ELTeC. google-books.yaml has their own settings.
w2v_corpus: eltec
w2v_whole_period: 1900-1920
w2v_sample_period: 1900-1920
w2v_first_year: 1840
w2v_period_years: 20
w2v_sample_size: 200000
w2v_change_period: 1840-1859
