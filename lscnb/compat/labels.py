"""`lscnb.discovery.labels`, which is now two modules."""

from lscnb.workbench.corrections import keep_edits as keep_edits
from lscnb.workbench.labels import *  # noqa: F403
