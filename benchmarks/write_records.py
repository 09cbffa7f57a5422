"""Write the benchmark's records in one process. Stdin gives each one's kind, text, file and symbol."""

import json
import os
import sys

from stillgood.app.workspace import Workspace
from stillgood.model.records import Anchor, Record
from stillgood.records.notes import write_note
from stillgood.system import files

workspace = Workspace.at(os.getcwd())
for number, (kind, text, path, symbol) in enumerate(json.load(sys.stdin)):
    anchors = (workspace.inspector.pin(Anchor(path, symbol)),) if path else ()
    record = Record(f"{kind}-{number}", kind, text, text, why=text[::-1], anchors=anchors)
    files.write(os.path.abspath(f".stillgood/records/{record.id}.md"), write_note(record), durable=False)
