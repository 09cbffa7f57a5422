"""The demo's files: a multi-tenant API, half-way through moving to a new way of authorizing."""

AT_THE_START = {
    ".gitignore": "__pycache__/\n",
    "docs/adr/ADR-001-authorize-by-role.md": """\
# ADR-001: Authorize by the user's global role

Status: Superseded by [ADR-002](ADR-002-authorize-by-membership.md)

## Context

There is one tenant, so one role for each user is enough.

## Decision

Authorize every request by `user.role`.

## Scope

`api/middleware.py`
""",
    "docs/adr/ADR-002-authorize-by-membership.md": """\
# ADR-002: Authorize by organization membership

Status: Accepted
Supersedes: ADR-001

## Context

A user can be an admin of one organization and a stranger to the next.

## Decision

Authorize by the role in `user.memberships` for the organization that owns the data.

## Scope

`api/`
""",
    "api/__init__.py": "",
    "api/middleware.py": """\
def can_export(user, organization):
    role = user.memberships.get(organization)
    if role is None:
        role = user.role
    return role == "admin"
""",
    "api/reports.py": """\
def list_reports(organization):
    return [{"organization": organization, "name": "Revenue"}]
""",
}

EXPORT = {
    "api/export.py": """\
from api.middleware import can_export
from api.reports import list_reports


def export_csv(user, organization):
    if not can_export(user, organization):
        raise PermissionError(organization)
    return "\\n".join(report["name"] for report in list_reports(organization))
""",
    "test_export.py": """\
import unittest
from types import SimpleNamespace

from api.export import export_csv

ADMIN_OF_ACME = SimpleNamespace(role="admin", memberships={"acme": "admin"})


class Export(unittest.TestCase):
    def test_own_organization(self):
        self.assertEqual(export_csv(ADMIN_OF_ACME, "acme"), "Revenue")

    def test_other_organization_is_refused(self):
        with self.assertRaises(PermissionError):
            export_csv(ADMIN_OF_ACME, "globex")
""",
}

SUMMARY = """\
<summary>
The user asked to add a CSV export of reports, for organization admins only.

Decisions:
- Check access in the middleware, because every route already goes through it.

Ruled out:
- A background job for the export, because reports are small.
</summary>"""
