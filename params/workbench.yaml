# Two words up close, in the English novels of ELTeC. docs/workbench.md explains the results.
name: workbench
notebooks: [workbench]

corpus: eltec
language: en
periods: [1840-1859, 1860-1879, 1880-1899, 1900-1920]
words: [car, wire]
one_sense_per_document: [car] # a novel has railway cars or motor cars, and seldom both

# word/sense = one line of English. A language model wrote these.
definitions:
  - car/motor = a motor vehicle with four wheels, driven by an engine
  - car/rail = a railway carriage or tram that runs on rails
  - car/horse = a cart or chariot drawn by horses
  - wire/metal = a thin flexible strand of metal
  - wire/telegram = a message sent by telegraph, or to send one

# word/sense = a phrase from the sentence. These are model-labelled.
examples:
  - car/motor = I'm only borrowing your car for an hour or two
  - car/motor = Birkin sat motionless, driving the car
  - car/motor = the chauffeur had taken the car up to town
  - car/motor = the ubiquitous motor-car went everywhere
  - car/motor = a few sorely needed home-truths about motor cars
  - car/motor = from the floor of the car he fished up
  - car/rail = cried the conductor, jumping up on to the car
  - car/rail = we were all ordered to leave the car
  - car/rail = as that picked up in the sleeping-car
  - car/horse = the first bodies which the car of revolution crushes
  - car/horse = when they were together in the jaunting-car
  - car/horse = goes yoked to his own triumphal car
  - car/horse = and his enemy drove the car over his body
  - wire/metal = to judge from the rusty state of the wire
  - wire/metal = like bits of copper wire
  - wire/metal = the lower jaw, hung on wires
  - wire/telegram = This afternoon I had a wire from the ruffian
  - wire/telegram = Then I will send a wire, and put off Daisy
  - wire/telegram = I wired to Dillon
