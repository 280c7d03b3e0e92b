"""Open a case from a request, or refuse the request before anything is written or sent."""

import json
from dataclasses import asdict, dataclass, replace
from uuid import uuid4

from citevault.cases import (
    fit_diff,
    places,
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
from citevault.cases.request import FrozenRequest
from citevault.cases.snapshot_sources import Snapshot, SourceCopy
from citevault.cases.start import Launcher, NewRun
from citevault.context import Context
from citevault.errors import Conflict, InvalidInput
from citevault.evidence.source import Source
from citevault.settings.schema import AGENT
from citevault.store import Transaction, activity_log, marks, versions

_DECLARE_PUBLIC = "If it is, say so with --public."


@dataclass(frozen=True)
class Prepared:
    """A request that has passed every check that needs no write transaction."""

    snapshot: Snapshot
    profile: Profile
    bindings: dict[CaseRole, role_models.Binding]


def investigate(launcher: Launcher, form: CaseRequest) -> str:
    """Open and start a case, and return its id. An identical repeat starts nothing."""
    context = launcher.context
    case_id = id_for(form.id)
    snapshot = snapshot_sources.take(context, form, form.profile or "standard")
    with context.db.read() as tx:
        if _is_replay(tx, context, case_id, snapshot):
            return case_id
    prepared = prepare(context, snapshot)

    def commit(tx: Transaction) -> NewRun | str:
        if _is_replay(tx, context, case_id, snapshot):  # another process may have been faster
            return case_id
        return add(tx, context, case_id, prepared)

    return launcher.launch(commit)


def id_for(requested: str | None) -> str:
    """Return the UUID that the caller asked for, or a new one."""
    return str(uuid4()) if requested is None else validate_id(requested)


def prepare(context: Context, snapshot: Snapshot) -> Prepared:
    """Choose the models, and check that the request may be sent to them and fits.

    A diff is given as much context as there is room for.
    """
    request = snapshot.request
    profile = profiles.current(context.settings, request.profile)
    request_limits.validate(request, profile.limits)
    if profile.limits.guarded and context.settings.agent_roles(*role_models.ROLES.values()):
        message = f"A {profile.name} case needs a local model, so no agent can play its roles."
        raise InvalidInput(message, "Use the standard profile.")
    if not request.public:
        _require_private_allowed(context, profile)
    models = {}
    bindings = {}
    for role in role_models.ROLES:
        models[role], bindings[role] = role_models.bind(context, role, profile.limits)
    # An agent is given a task only if it may read the material.
    servers = [binding for binding in bindings.values() if not binding.is_agent]
    if not request.public and not all(binding.local for binding in servers):
        raise InvalidInput("Only public material may be sent to a cloud model.", _DECLARE_PUBLIC)

    def require_fits(fuller: FrozenRequest) -> None:
        request_limits.validate(fuller, profile.limits)
        # The verifier is checked first: it also gets the candidate, so it has less room.
        constructor, verifier = bindings["constructor"], bindings["verifier"]
        prompt = prompts.build(profile, "verifier", verifier, fuller, candidate="")
        prompts.require_fits(prompt, "verifier", models["verifier"], verifier, constructor)
        prompt = prompts.build(profile, "constructor", constructor, fuller, candidate=None)
        prompts.require_fits(prompt, "constructor", models["constructor"], constructor)

    return Prepared(fit_diff.fullest(snapshot, require_fits), profile, bindings)


def room(context: Context, profile_name: str) -> int:
    """Return how many bytes of a request the models can take. It asks their servers."""
    context.principal.require("investigate")
    profile = profiles.current(context.settings, profile_name)
    bindings = {
        role: role_models.bind(context, role, profile.limits)[1] for role in role_models.ROLES
    }
    return prompts.room(profile, bindings)


def _require_private_allowed(context: Context, profile: Profile) -> None:
    """Refuse private material by the settings alone, before any remote server is contacted."""
    if profile.limits.guarded:
        raise InvalidInput(f"A {profile.name} case takes only public material.", _DECLARE_PUBLIC)
    for model_role in role_models.ROLES.values():
        endpoint = context.settings.require_model(model_role).endpoint
        if endpoint != AGENT and not endpoint.startswith("localhost:"):
            raise InvalidInput(f"Only public material may be sent to {endpoint}.", _DECLARE_PUBLIC)


def add(tx: Transaction, context: Context, case_id: str, prepared: Prepared) -> NewRun:
    """Store a new case with its sources, if a slot is free. Returns its first run."""
    profile = prepared.profile
    request = prepared.snapshot.request
    copies = prepared.snapshot.copies
    guarded = profile.limits.guarded
    now = tx.now()
    deadline = now + profile.limits.lifetime_seconds
    deadline += sum(role_models.agent_seconds(context, b) for b in prepared.bindings.values())
    if not all(binding.is_agent for binding in prepared.bindings.values()):
        status.require_slot(tx, context, alone=guarded)
    bindings = {role: asdict(binding) for role, binding in prepared.bindings.items()}
    row = {
        "id": case_id,
        "principal": context.principal.name,
        "generation": context.principal.generation,
        "restricted": guarded or any(copy.for_operators for copy in copies),
        "profile": profile.name,
        "profile_digest": profile.digest,
        "request_digest": request.digest,
        "bindings": json.dumps(bindings),
        "created_at": now,
        "deadline": deadline,
        "keeps_slot": guarded,
        "question": request.question,
        "purged": False,
    }
    tx.run(f"INSERT INTO cases ({', '.join(row)}) VALUES ({marks(row)})", *row.values())
    records.add_body(tx, case_id, "request", request.body)
    records.add_body(tx, case_id, "profile", profile.body)
    scopes = {c.source.name: c.patch.scopes_in(c.source.text) for c in copies if c.patch}
    if scopes:
        records.add_body(tx, case_id, "scopes", places.scopes_body(scopes))
    for position, copy in enumerate(copies):
        _add_source(tx, case_id, position, copy)
    activity_log.record(tx, "opened case", case_id, request.digest)
    return NewRun(case=case_id, number=1, deadline=deadline)


def _add_source(tx: Transaction, case_id: str, position: int, copy: SourceCopy) -> None:
    if tx.value("SELECT 1 FROM sources WHERE id = ? AND state = 'purged'", copy.origin_id):
        raise Conflict(f"{copy.source.name} was purged meanwhile.")
    source = Source(
        name=f"case:{case_id}/{copy.source.name}",
        text=copy.source.text,
        kind="case",
        visibility="cases",
    )
    source_id = versions.add_unindexed(tx, source)
    tx.run(
        "INSERT INTO case_sources (case_id, position, source_id, origin_id, path, is_patch)"
        " VALUES (?, ?, ?, ?, ?, ?)",
        case_id,
        position,
        source_id,
        copy.origin_id,
        copy.path,
        copy.patch is not None or copy.was_patch,
    )


def as_repeat_of(tx: Transaction, record: records.Record, snapshot: Snapshot) -> FrozenRequest:
    """Put a request in the form that it would have been stored in, had it opened this case.

    A file's name depends on who sends it and from where, and a diff's context on the models.
    """
    if record.row["purged"]:
        return fit_diff.like(snapshot, None).request
    earlier = records.request(tx, record)
    fitted = fit_diff.like(snapshot, earlier)
    sources = list(fitted.request.sources)
    stored = zip(fitted.copies, records.sources(tx, record), earlier.sources, strict=False)
    for position, (copy, row, source) in enumerate(stored):
        if copy.path and copy.path == row["path"]:
            sources[position] = replace(copy.source, name=source.name)
    return replace(fitted.request, sources=sources)


def _is_replay(tx: Transaction, context: Context, case_id: str, snapshot: Snapshot) -> bool:
    """Whether this case already exists. Raises if its id was used for another request."""
    record = records.get(tx, case_id)
    if not record:
        return False
    if (
        not record.is_seen_by(context.principal)
        or record.row["request_digest"] != as_repeat_of(tx, record, snapshot).digest
    ):
        hint = "Use a new id. A file that has changed makes another request."
        raise Conflict(f"The id {case_id} was used for another request.", hint)
    return True
