"""One adapter for each tool."""

from .base import Tool
from .bettermemory import Bettermemory
from .claude_mem import ClaudeMem
from .legendary import Legendary
from .mempalace import Mempalace
from .stillgood import Stillgood

TOOLS: dict[str, type[Tool]] = {
    tool.name: tool for tool in (Stillgood, Legendary, Bettermemory, ClaudeMem, Mempalace)
}
