# Two words up close, in the English novels of ELTeC. docs/workbench.md explains the results.
name: workbench
notebooks: [workbench]

corpus: eltec
language: en
periods: [1840-1859, 1860-1879, 1880-1899, 1900-1920]
words: [wire, traffic]

# word/sense = one line of English. A language model wrote these.
definitions:
  - wire/metal = a thin flexible strand of metal
  - wire/telegram = a message sent by telegraph, or to send one
  - traffic/trade = buying and selling, or dealings between people
  - traffic/vehicles = vehicles and people that move along a street or a railway

# word/sense = a phrase from the sentence. These are model-labelled.
examples:
  - wire/metal = to judge from the rusty state of the wire
  - wire/metal = like bits of copper wire
  - wire/metal = the lower jaw, hung on wires
  - wire/telegram = This afternoon I had a wire from the ruffian
  - wire/telegram = Then I will send a wire, and put off Daisy
  - wire/telegram = I wired to Dillon
  - wire/telegram = If you do not wire to the contrary
  - wire/telegram = his friends in London wired that they knew nothing
  - wire/metal = the energetic army of Conservative wire-pullers
