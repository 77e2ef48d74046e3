"""What a table can say of a usage in place of a sense."""

OTHER = "other"  # it has none of the listed senses
UNSORTED = "unsorted"  # the assistant could not tell, or a rule bars its only near sense
CANNOT_TELL = "cannot tell"  # also stands for a drawn usage that was skipped or is in dispute
NOT_COUNTED = "not counted"  # a name, a misprint or another word, which is left out of the shares
NO_SENSE = OTHER, UNSORTED, CANNOT_TELL, NOT_COUNTED
