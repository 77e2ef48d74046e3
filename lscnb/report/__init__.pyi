from .article import (
    describe_discovery as describe_discovery,
    describe_method as describe_method,
    write_quotations as write_quotations,
)
from .cards import quoted as quoted, word_card as word_card, word_finder as word_finder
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
from .lists import (
    counted_list as counted_list,
    describe_findings as describe_findings,
    ranked_lines as ranked_lines,
    ranked_list as ranked_list,
)
from .selection import carded_words as carded_words, usages_to_show as usages_to_show
