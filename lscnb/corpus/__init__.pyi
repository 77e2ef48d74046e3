from .documents import Corpus as Corpus
