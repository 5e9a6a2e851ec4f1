"""`turnstream audit-all`: audits every table of a running system."""

import asyncio
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import msgspec

from turnstream.cli.operate.target import Flag, System, Where, operate, progress_bar
from turnstream.contracts.errors import Rejected
from turnstream.engine.audit import audit, read_log
from turnstream.engine.errors import BadInput
from turnstream.engine.export import to_jsonl
from turnstream.engine.simulation import cores
from turnstream.eventlog import catalog
from turnstream.eventlog.scan import DAMAGED
from turnstream.eventlog.topics import count_tables
from turnstream.store import leases

_TABLES_AT_ONCE = 64


class AuditReport(msgspec.Struct):
    tables: int = 0
    failed: dict[str, str] = {}
    """By table, what is wrong."""


def audit_all(*, json: Flag = False, target: Where = None) -> int:
    """Audit every table of a live system: the ended ones whole, the others as far as they go."""
    report = operate(target, _audit_all)
    if json:
        print(
            msgspec.json.encode({"ok": not report.failed, **msgspec.to_builtins(report)}).decode()
        )
    else:
        for table_id, cause in report.failed.items():
            print(f"{table_id}: FAILED: {cause!r}")
        print(f"{report.tables - len(report.failed):,} of {report.tables:,} tables pass.")
    return 1 if report.failed else 0


def _fault_in(exported: bytes, public_keys: list[str]) -> str | None:
    try:
        parsed = read_log(exported, limit=len(exported))
        verdict = audit(parsed, key=public_keys, so_far=True)
    except BadInput as error:
        return str(error)
    return None if verdict.ok else f"entry {verdict.bad_version}: {verdict.reason}"


async def _audit_all(system: System) -> AuditReport:
    report, public_keys = AuditReport(), await catalog.public_keys(system.redis)

    async def check(table_id: str) -> None:
        try:
            log = await system.logs.read(table_id)
        except (Rejected, *DAMAGED) as error:
            report.failed[table_id] = f"its log cannot be read: {error}"
            return
        if log is None:
            report.failed[table_id] = "its log is missing"
        elif fault := await asyncio.wrap_future(pool.submit(_fault_in, to_jsonl(log), public_keys)):
            report.failed[table_id] = fault

    with progress_bar() as bar, ProcessPoolExecutor(cores(), get_context("spawn")) as pool:
        partitions = (await leases.roster(system.redis)).partitions
        task = bar.add_task("Auditing", total=await count_tables(system.redis, partitions))
        for partition in range(partitions):
            async for table_ids in system.logs.table_ids(partition):
                for start in range(0, len(table_ids), _TABLES_AT_ONCE):
                    some = table_ids[start : start + _TABLES_AT_ONCE]
                    await asyncio.gather(*map(check, some))
                    report.tables += len(some)
                    bar.update(task, completed=report.tables)
    return report
