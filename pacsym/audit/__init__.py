"""Check the algebra of lecture notes, step by step."""

from pacsym.audit.findings import Finding
from pacsym.audit.report.shown import Report
from pacsym.audit.verbs import audit, audit_text

__all__ = ["Finding", "Report", "audit", "audit_text"]
