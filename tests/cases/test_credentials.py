"""No credential that is typed or uploaded into a case is stored, or reaches a model."""

from dataclasses import replace

import pytest
from casework import CODE, QUESTION, asked, assessment, decision, successor
from databases import dump
from planted import TOKEN
from serving import Served

from citevault import Annotation, SourceText

TYPED = f"It failed with {TOKEN} today."


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".env", "DOME_PASSWORD=tangerine-Otter-4471\n"),
        ("dome.conf", "password = tangerine-Otter-4471\n"),  # only its text gives it away
    ],
)
def test_a_credentials_file_uploaded_in_the_browser_form_reaches_no_model(lab, server, name, text):
    with Served(lab) as served:
        response = served.signed_in("ana").send_form(
            "/cases/new", files={"file": (name, text.encode())}, question=QUESTION
        )

    assert response.status_code == 403
    assert f"{name} is not taken. It looks like a key or credentials file." in response.text
    assert "tangerine" not in response.text
    assert (lab.cases.list().cases, server.chats) == ([], [])


def test_what_is_typed_into_a_case_and_its_feedback_is_masked(lab, server):
    sources = [SourceText("dome.py", CODE), SourceText(f"{TOKEN}.txt", "A log.")]
    case = lab.cases.investigate(asked(question=TYPED, base=TYPED, patch=TYPED, sources=sources))
    note = Annotation("question", "not_assessed", TYPED, [])
    form = assessment(case, report=TYPED, limitations=[TYPED], annotations=[note])
    assessed = lab.cases.assess(case.case, form)
    decided = lab.cases.decide(case.case, decision(assessed, reason=TYPED, observation=TYPED))
    follow_up = replace(successor(lab.cases, case), hypothesis=TYPED)
    child = lab.cases.successor(case.case, follow_up)

    assert "A credential was masked in the question." in case.warnings
    assert "A credential was masked in the report." in assessed.warnings
    assert "A credential was masked in the reason." in decided.warnings
    assert "A credential was masked in the hypothesis." in child.warnings
    assert server.chats and TOKEN not in repr(server.chats) + repr(dump(lab))
