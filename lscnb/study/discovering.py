"""Runs `discover` as a study of its own, without notebooks: the work of `lscnb discover`."""

from pathlib import Path

from lscnb.annotation.asking import Consent
from lscnb.discovery.findings import Discovery
from lscnb.report.findings import export_findings, show_findings
from lscnb.report.run_report import write_report
from lscnb.report.word_pages import export_words, show_word
from lscnb.study.params import Params
from lscnb.study.run_folder import running
from lscnb.study.session import make_study, show_warnings

STEP = "own-corpus"


def run_discovery(
    params: Params, consent: Consent = lambda notice: False
) -> tuple[Discovery, Path]:
    """Return the findings, and the path of their report."""
    with running(params) as run, run.step(STEP):
        study = make_study(STEP, run.params, tracked=False)
        page = study.page
        show_warnings(page)
        with page.writing_section():
            bench = study.workbench()
            if endpoint := params.endpoint:
                brief = {"language": params.llm_language, "instruction": params.llm_instruction}
                bench.read_findings(endpoint, consent, usages=params.llm_usages, **brief)
            found = bench.discover()
            show_findings(page, found, params.word_pages)
            export_findings(page, found, params.word_pages, params.group_by)
            if params.words:
                words = [word for word in bench.words if len(word.occurrences)]
                for word in words:
                    show_word(page, word, params.group_by)
                export_words(page, words)
    return found, write_report(run.folder)
