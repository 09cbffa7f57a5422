"""From events to episodes, and from what recurs to proposals."""
