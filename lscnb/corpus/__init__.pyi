from .documents import Corpus as Corpus
from .index import Index as Index, open_index as open_index
from .opening import open_texts as open_texts
