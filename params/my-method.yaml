# Your own method beside others. Edit this file, then: lscnb run my-method
name: my-method
notebooks: [your-method]

benchmarks: [planted] # or any of en, de, sv, es, la, ru12, ru23, ru13, no12, no23, zh
models: [sense-small]
# Add your own function as FILE:FUNCTION, such as "mine:my_measure" for my_measure in mine.py.
measures: [apd, prt]
# Scores from other systems: a name, and a file or a folder with a file for each benchmark.
answers: [] # such as ["my system = answers"]

baseline: sense-small/apd
published_rows: [xl-lexeme]
choose_on: [] # benchmarks, or half: where layers and thresholds are chosen
intervals: true
