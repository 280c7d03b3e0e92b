"""Admit a request as a case, or refuse it before anything is written or sent."""

import json
from dataclasses import asdict, dataclass
from uuid import uuid4

from citevault.cases import (
    profiles,
    prompts,
    records,
    request_limits,
    role_models,
    snapshot_sources,
    status,
)
from citevault.cases.canonical import validate_id
from citevault.cases.inputs import CaseRequest
from citevault.cases.profiles import CaseRole, Profile
from citevault.cases.snapshot_sources import Intake
from citevault.cases.start import Launcher, NewRun
from citevault.context import Context
from citevault.errors import Conflict, InvalidInput
from citevault.evidence.source import Source
from citevault.store import Transaction, activity_log, marks, versions


@dataclass(frozen=True)
class Prepared:
    given: Intake
    profile: Profile
    bindings: dict[CaseRole, role_models.Binding]


def investigate(launcher: Launcher, form: CaseRequest) -> str:
    context, case_id = launcher.context, id_for(form.id)
    given = snapshot_sources.take(context, form, form.profile or "standard")
    with context.db.read() as tx:
        if _is_replay(tx, context, case_id, given):
            return case_id
    prepared = prepare(context, given)
    return launcher.launch(
        lambda tx: (
            case_id
            if _is_replay(tx, context, case_id, given)
            else add(tx, context, case_id, prepared)
        )
    )


def id_for(typed: str | None) -> str:
    return str(uuid4()) if typed is None else validate_id(typed)


def prepare(context: Context, given: Intake) -> Prepared:
    frozen = given.request
    profile = profiles.current(context.settings, frozen.profile)
    request_limits.validate(frozen, limits := profile.limits)
    declare = "If it is, say so with --public."
    if limits.guarded and not frozen.public:
        raise InvalidInput(f"A {profile.name} case takes only public material.", declare)
    for model_role in role_models.ROLES.values():  # before any word goes to such a server
        endpoint = context.settings.require_model(model_role).endpoint
        if not (frozen.public or endpoint.startswith("localhost:")):
            raise InvalidInput(f"Only public material may be sent to {endpoint}.", declare)
    bound = {role: role_models.bind(context, role, limits) for role in role_models.ROLES}
    if not (frozen.public or all(one.local for _, one in bound.values())):
        raise InvalidInput("Only public material may be sent to a cloud model.", declare)
    for role, (model, one) in reversed(bound.items()):  # the verifier's has the least room
        author = bound["constructor"][1] if role == "verifier" else None
        prompt = prompts.prompt(profile, role, one, frozen, "" if author else None)
        prompts.validate(prompt, role, model, one, author)
    return Prepared(given, profile, {role: one for role, (_, one) in bound.items()})


def add(tx: Transaction, context: Context, case_id: str, prepared: Prepared) -> NewRun:
    principal, profile, frozen = context.principal, prepared.profile, prepared.given.request
    taken, limits, now = prepared.given.taken, profile.limits, tx.now()
    status.require_slot(tx, context, alone=limits.guarded)
    row = {
        "id": case_id,
        "principal": principal.name,
        "generation": principal.generation,
        "restricted": limits.guarded or any(one.for_operators for one in taken),
        "profile": profile.name,
        "profile_digest": profile.digest,
        "request_digest": frozen.digest,
        "bindings": json.dumps({role: asdict(one) for role, one in prepared.bindings.items()}),
        "created_at": now,
        "deadline": now + limits.lifetime_seconds,
        "keeps_slot": limits.guarded,
        "question": frozen.question,
        "purged": False,
    }
    tx.run(f"INSERT INTO cases ({', '.join(row)}) VALUES ({marks(row)})", *row.values())
    records.keep(tx, case_id, "request", frozen.body)
    records.keep(tx, case_id, "profile", profile.body)
    for position, one in enumerate(taken):
        if tx.value("SELECT 1 FROM sources WHERE id = ? AND state = 'purged'", one.origin_id):
            raise Conflict(f"{one.source.name} was purged meanwhile.")
        source = Source(f"case:{case_id}/{one.source.name}", one.source.text, "case", "cases")
        source_id = versions.add_unindexed(tx, source)
        tx.run(
            "INSERT INTO case_sources VALUES (?, ?, ?, ?, ?, ?)",
            *(case_id, position, source_id, one.origin_id, one.path, one.is_patch),
        )
    activity_log.record(tx, "opened case", case_id, frozen.digest)
    return NewRun(case_id, 1, now + limits.lifetime_seconds)


def _is_replay(tx: Transaction, context: Context, case_id: str, given: Intake) -> bool:
    if not (record := records.get(tx, case_id)):
        return False
    if (
        not record.is_seen_by(context.principal)
        or record.row["request_digest"] != given.request.digest
    ):
        hint = "Use a new id. A file that has changed makes another request."
        raise Conflict(f"The id {case_id} was used for another request.", hint)
    return True
