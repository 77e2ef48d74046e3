"""What a token, a lemma, a sentence and a date are, for texts and queries alike."""
