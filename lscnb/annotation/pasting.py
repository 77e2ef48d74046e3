"""The assistant by way of any chat window: a task to copy, and its answer pasted back."""

from collections.abc import Callable, Sequence

from lscnb.annotation.readings import Brief, Reading
from lscnb.annotation.record import Record
from lscnb.annotation.senses import ASSISTANT, TASK
from lscnb.annotation.word import Word
from lscnb.errors import LscnbError, count, some, warn
from lscnb.senses.task import read_answer, unreadable_lines, write_task

UNNAMED = "an unnamed language model"
LONGEST_ANSWER = 1_000_000  # characters


def copy_task(words: Sequence[Word], brief: Brief) -> str:
    """Write the task for the usages that the assistant has not read, and note what it lists."""
    readings = [reading for word in words if (reading := Reading(word, brief)).waiting]
    parts = [reading.part(reading.waiting) for reading in readings]
    for reading, part in zip(readings, parts, strict=True):
        listed = {"keys": reading.waiting, "senses": reading.senses.names, "size": brief.usages}
        listed |= {"query": reading.word.query, "beside": [other.code for other in parts]}
        with reading.word.record.step("") as step:
            step.set(reading.word.key, TASK, part.code, listed)
    if not parts:
        raise LscnbError(f"No usage of {some(word.name for word in words)} is left to read.")
    return write_task(parts, brief.language, brief.instruction)


def take_answer(
    record: Record, word_of: Callable[[str], Word], text: str, model: str
) -> dict[str, int]:
    """Store a pasted answer. Returns how many usages of each word it settled."""
    if len(text) > LONGEST_ANSWER:
        raise LscnbError(f"An answer has at most {LONGEST_ANSWER:,} characters.")
    judgments = record.judgments()
    tasks = {c: t for word in judgments.words(TASK) for c, t in judgments.all(word, TASK).items()}
    answers = {code: said for code, said in read_answer(text, list(tasks)).items() if said}
    if not answers:
        raise LscnbError(
            "This is no answer to a task of these texts. An answer has the word's heading with its "
            "code, and then lines such as 'noun | a definition | 1 4 5'. Paste all of it."
        )
    settled = {}
    for code, answer in answers.items():
        task = tasks[code]
        listed = task["senses"]
        reading = Reading(word_of(task["query"]), Brief(task["size"], list(listed.values())))
        unread = set(reading.waiting).intersection(task["keys"])
        settled[task["query"]] = reading.take(task["keys"], listed, answer)
        reading.save(model.strip() or UNNAMED)
        if not unread:
            warn(f"Those usages of {reading.word.name} were read before, or are no longer drawn.")
        elif skipped := [n for n, key in enumerate(task["keys"], 1) if key in reading.waiting]:
            warn(
                f"The answer gave no single sense to {count(len(skipped), 'usage')} of "
                f"{reading.word.name}: {some(skipped)}. Those are unsorted, and the next task "
                "lists them again."
            )
    beside = {code for answered in answers for code in tasks[answered].get("beside", [])}
    read = {key for word in judgments.words(ASSISTANT) for key in judgments.all(word, ASSISTANT)}
    others = (tasks[code] for code in beside - answers.keys())
    if lacking := sorted(task["query"] for task in others if read.isdisjoint(task["keys"])):
        warn(f"The task also had {some(lacking, 20)}, for which this answer has no senses.")
    if lines := unreadable_lines(text):
        warn(f"These lines could not be read: {some((repr(line[:60]) for line in lines), 3)}.")
    return settled
