# A study of your own dated texts. Edit this file, then: lscnb run params/my-corpus.yaml
# docs/own-texts.md explains the results, and docs/params.md lists every param.
name: my-corpus
notebooks: [own-corpus]

# A folder or zip of text files with a year in each name, or a table with a text and a date
# column. "sotu" is built in: the US State of the Union addresses.
corpus: sotu
# If you have already collected sentences, name their file in place of a corpus.
# usages: my_words.csv

# The language finds inflected forms.
language: en
# On a weak machine, the small model is four times as quick. Its senses are much rougher.
# model: sense-small-2

# Any number of periods. Or give only their length, as in period_years: 25. With neither, up to
# five round spans are chosen.
periods: []

# Leave the list empty to scan the whole vocabulary. Write go/went/goes to list a word's forms.
words: []

# How many words are read a second time (a quarter of them get their senses), and how
# many have their charts open in the report.
candidates: 400
word_pages: 30
usages_per_period: auto

# For old print, any of: long-s, hyphens, duplicates.
clean: []
