"""`lscnb.data.files`, which is now two modules."""

from lscnb.files.decoding import *  # noqa: F403
from lscnb.files.streams import *  # noqa: F403
