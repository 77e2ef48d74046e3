"""The method for a user's own texts: which words changed, when and how; and one word up close."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
