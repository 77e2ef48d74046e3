from .documents import Corpus as Corpus
from .opening import open_texts as open_texts
