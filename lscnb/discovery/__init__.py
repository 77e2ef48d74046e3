"""The method for a user's own texts: which words changed, when and how; and one word up close."""

import lazy_loader

from lscnb.moved import NEW_HOMES, forwarding

_own, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__getattr__ = forwarding(__name__, _own)
__all__ += [*NEW_HOMES[__name__]]
