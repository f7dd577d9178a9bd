"""The story, as the worker mounts it."""

from ..ui.page import Page
from .choices import StoryChoices
from .columns import Columns
from .defend import Defend
from .direction import Direction
from .friends import Friends
from .inside import Inside
from .shadow import Shadow
from .strangers import Strangers
from .train import Train

PAGE = Page(__name__, StoryChoices, (Friends, Strangers, Columns, Shadow, Direction, Inside, Train, Defend))
