"""`lscnb.study.files`, which is now two modules."""

from lscnb.study.params_file import *  # noqa: F403
from lscnb.study.templates import *  # noqa: F403
