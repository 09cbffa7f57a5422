"""One function for each page or action. They ask the use cases, and choose a template."""
