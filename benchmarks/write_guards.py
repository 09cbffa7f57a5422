"""Add guards to the benchmark: 60% forbidden patterns, 20% commands and 20% protected folders."""

import os
import sys

from stillgood.app.records.guarding import armed
from stillgood.app.workspace import Workspace
from stillgood.model.records import Anchor, Record
from stillgood.records.notes import write_note
from stillgood.system import files

workspace = Workspace.at(os.getcwd()).__enter__()
for number in range(int(sys.argv[1])):
    record = Record(f"guard-{number}", "rule", f"Guard {number}", f"Guard {number}")
    if number % 5 == 0:
        record = record._replace(forbid_command=f"tool{number} install")
    elif number % 5 == 1:
        record = record._replace(protect=True, anchors=(Anchor(f"src/package{100 + number}"),))
    else:
        record = record._replace(forbid=rf"\blegacy_call{number}\(", anchors=(Anchor("src/**/*.py"),))
    files.write(os.path.abspath(f".stillgood/records/{record.id}.md"), write_note(armed(workspace, record)))
