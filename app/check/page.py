"""The page that attacks a visitor's own network: files in, what was read, and then the report."""

from ..ui.page import Page
from .check import Check
from .desk import CheckChoices
from .files import Files

PAGE = Page(__name__, CheckChoices, (Files, Check))
