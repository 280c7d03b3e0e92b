"""Mask the credentials in feedback on a case, and say where a case's record has been masked.

The warnings are read from the stored markers, so everyone who views the case is told.
"""

from collections.abc import Mapping
from dataclasses import replace

from citevault.cases.inputs import Assessment, Decision
from citevault.evidence.secrets import REMOVED, without_credentials


def masked_assessment(form: Assessment) -> Assessment:
    """Return the assessment with the credentials in its own words masked."""
    return replace(
        form,
        report=without_credentials(form.report),
        reviewer=without_credentials(form.reviewer),
        revision=without_credentials(form.revision),
        exposures=[without_credentials(text) for text in form.exposures],
        limitations=[without_credentials(text) for text in form.limitations],
        annotations=[
            replace(note, text=without_credentials(note.text)) for note in form.annotations
        ],
    )


def masked_decision(form: Decision) -> Decision:
    """Return the decision with its credentials masked."""
    return replace(
        form,
        reason=without_credentials(form.reason),
        observation=form.observation and without_credentials(form.observation),
    )


def warnings_for(fields: Mapping[str, object]) -> list[str]:
    """Name each of these fields that has a marker anywhere in it."""
    return [
        f"A credential was masked in the {name.replace('_', '-')}."
        for name, value in fields.items()
        if REMOVED in str(value)
    ]
