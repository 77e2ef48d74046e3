from .conclusions import (
    SIZE_MATTERS as SIZE_MATTERS,
    published_ranking as published_ranking,
    ranking_steps as ranking_steps,
)
from .findings import export_findings as export_findings, show_findings as show_findings
from .glossary import in_words as in_words
from .grids import (
    average_notes as average_notes,
    by_benchmark as by_benchmark,
    by_layer as by_layer,
    cell_notes as cell_notes,
    footnotes as footnotes,
    grid as grid,
    two_sources as two_sources,
)
from .interactive_graph import live_graph as live_graph
from .origins import first_computed as first_computed, origins as origins
from .word_pages import export_words as export_words, show_word as show_word
