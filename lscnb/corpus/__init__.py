"""A user's texts become dated documents, then an index, which answers questions about words."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
