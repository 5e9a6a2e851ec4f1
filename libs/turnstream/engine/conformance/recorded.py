"""Replays a game's recorded logs, so that its rules cannot change under an unchanged version."""

from turnstream.engine.audit import audit, read_log
from turnstream.engine.conformance.findings import Check, Fault, Finding
from turnstream.engine.conformance.guard import guarded
from turnstream.engine.errors import BadInput
from turnstream.engine.ruleset import AnyRuleset


def replay_recorded(rules: AnyRuleset, seconds: float) -> tuple[int, list[Finding]]:
    """How many logs in `games/` are of this version, and a finding for each that fails."""
    count = 0
    faults: list[Fault] = []
    folder = rules.folder / "games"
    for path in sorted([*folder.glob("*.jsonl"), *folder.glob("*.jsonl.gz")]):
        try:
            parsed = read_log(path.read_bytes())
        except BadInput as error:
            faults.append(Fault(Check.RECORDED, f"games/{path.name}: {error}"))
            continue
        if (parsed.header.ruleset, parsed.ruleset_version) != (rules.id, rules.version):
            continue
        count += 1
        with guarded(faults, seconds):
            if not (verdict := audit(parsed, lambda *_: rules)).ok:
                detail = (
                    f"games/{path.name} no longer replays at entry {verdict.bad_version}:"
                    f" {verdict.reason}. Changed rules need a new `version`"
                )
                faults.append(Fault(Check.RECORDED, detail))
    return count, [Finding(*fault) for fault in faults]
