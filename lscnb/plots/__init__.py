"""A table becomes a Matplotlib figure, or a table for readers, in one house style."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
