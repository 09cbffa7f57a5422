"""Tasks as text. Each function takes what its command prints as JSON."""

from collections.abc import Iterable, Iterator
from typing import Any

from stillgood.model.text import counted, one_line, some_of
from stillgood.records.tasks.logs import Entry

Fields = dict[str, Any]

_MARKS = {"done": "[x]", "skipped": "[-]", "in-progress": "[~]", "blocked": "[!]", "pending": "[ ]"}


def entry_fields(entry: Entry) -> Fields:
    return {
        "id": entry.id,
        "kind": entry.kind,
        "text": entry.text,
        "at": entry.date,
        **{name: entry.field(name) or None for name in ("by", "step", "angle", "severity")},
        "files": entry.listed("files"),
    }


def offer(kind: str, text: str) -> str:
    shown = "".join(filter(str.isprintable, one_line(text, 600)))
    return f"{shown}\nKeep it as a record ({kind})?"


def whole_task(task: Fields) -> str:
    complexity = "" if task["complexity"] is None else f", complexity {task['complexity']}%"
    blocks = [
        f"{task['title']}\n{task['path']}: {task['status']}, "
        f"{task['done']} of {task['steps']} steps done{complexity}"
    ]
    blocks += ["\n".join(task["obstacles"])] if task["status"] not in ("archived", "finished") else []
    blocks += ["\n".join(_milestone_lines(milestone)) for milestone in task["milestones"]]
    commits = [f"{c['id'][:9]} {c['date']} {some_of(c['steps']):<5} {c['subject']}" for c in task["commits"]]
    return "\n\n".join(
        filter(None, [*blocks, _listed("Commits", commits, "  "), task.get("plan", "").strip()])
    )


def _milestone_lines(milestone: Fields) -> Iterator[str]:
    approval = f"approved by {milestone['approved_by']}" if milestone["approved_by"] else "not approved"
    gate = {"HARD": f" (HARD gate, {approval})", "SOFT": " (SOFT gate)"}.get(milestone["gate"], "")
    yield f"Milestone {milestone['id']}: {milestone['title']}".rstrip(": ") + gate
    yield from (f"  {flaw}" for flaw in [milestone["approval_flaw"]] if flaw)
    yield from (f"  Holds `{command}`" for command in milestone["holds"])
    for step in milestone["steps"]:
        remarks = ", ".join(_remarks(step))
        yield f"  {_MARKS[step['status']]} {step['id']} {step['title']}" + (
            f" ({remarks})" if remarks else ""
        )


def _remarks(step: Fields) -> Iterator[str]:
    if step["status"] in ("skipped", "blocked"):
        yield step["status"]
    if step["status"] in ("done", "skipped"):
        return
    if step["mode"] == "HITL":
        yield "HITL"
    if claim := step["claim"]:
        yield f"done on {claim['branch']}" if claim["finished"] else f"held by {claim['holder']}"
    elif step["ready"]:
        yield "ready"
    elif own := [name for name in step["waits_for"] if name in step["depends_on"]]:
        yield f"after {some_of(own)}"


def one_step(fields: Fields) -> str:
    step, milestone = fields["step"], fields["milestone"]
    gate = f", {milestone['gate']} gate" if milestone["gate"] else ""
    person = "\nIt needs a person (HITL): do not go on without the user." if step["mode"] == "HITL" else ""
    criteria = [*step["criteria"], *(milestone["criteria"] if milestone["ends_with_this"] else ())]
    observed = "" if step["criteria"] and all(each["commands"] for each in criteria) else ' --observed "..."'
    blocks = [
        f"Step {step['id']}: {step['title']}\n"
        f"Task {fields['task']}, milestone {milestone['id']} {milestone['title']}".rstrip()
        + f"{gate}{person}",
        milestone["notes"],
        step["notes"],
        _listed("Files", [file["text"] for file in step["files"]]),
        _listed("Done when", [criterion["text"] for criterion in criteria]),
        _listed("Held until the user approves", [f"`{command}`" for command in milestone["holds"]]),
        _listed("Facts", fields["facts"]),
        _listed("From the context log", fields["decisions"]),
        f"Then: stillgood task done {step['id']}{observed}",
    ]
    return "\n\n".join(filter(None, blocks))


def verdict(fields: Fields) -> str:
    lines = []
    for each in fields["findings"]:
        waived = f", waived by {each['waived_by']}" if each["waived_by"] else ""
        head = f"{each['severity']} {each['angle']} [{each['id']}{waived}] {each['path']}:{each['line']}"
        lines += [head, f"  {each['message']}"]
    complexity = fields["complexity"]
    factors = ", ".join(f"{name} {value}" for name, value in complexity["factors"].items())
    stated = f"; the plan states {complexity['stated']}%" if complexity["stated"] else ""
    lines += [""] if lines else []
    lines.append(f"Complexity {complexity['score']}% ({factors}{stated})")
    if fields["verified"]:
        lines.append(
            f"Verified, with {counted(len(fields['findings']), 'finding')}. `stillgood task next` begins."
        )
    elif standing := [
        each for each in fields["findings"] if each["severity"] == "CRITICAL" and not each["waived_by"]
    ]:
        lines.append(
            f"Blocked by {counted(len(standing), 'CRITICAL finding')}. Mend the plan and verify it again, or "
            f"ask the user to run `stillgood task waive {standing[0]['id']} --reason WHY`."
        )
    else:
        lines += fields["obstacles"]
    return "\n".join(lines)


def finished(fields: Fields) -> str:
    lines = [f"Step {fields['step']} is done.", *(f"  {proof}" for proof in fields["evidence"])]
    if fields["closed_milestone"]:
        lines.append(f"That ends milestone {fields['closed_milestone']}.")
    if fields["ask_the_user"]:
        lines.append("It has a SOFT gate, now logged: tell the user what was done, and ask whether to go on.")
    if fields["finished"]:
        lines.append("All steps are finished. `stillgood task archive` puts the task away.")
    elif fields["ready"]:
        lines.append(f"Ready: step {some_of(fields['ready'])}. `stillgood task next` gives the context.")
    return "\n".join([*lines, *fields["waiting"]])


def _listed(heading: str, items: Iterable[str], bullet: str = "- ") -> str:
    lines = [bullet + item for item in items]
    return "\n".join([f"{heading}:", *lines]) if lines else ""
