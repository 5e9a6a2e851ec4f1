"""`turnstream dead-letters`: lists, retries or drops the messages that could not be handled."""

import sys

import msgspec
from cyclopts import App

from turnstream.cli.operate.target import Flag, System, Where, operate
from turnstream.contracts.commands import Restart
from turnstream.contracts.envelopes import Batch, DeadLetter
from turnstream.contracts.errors import Rejected
from turnstream.engine.errors import BadInput
from turnstream.eventlog import dead_letters
from turnstream.runtime.dispatcher import Dispatcher

app = App(
    name="dead-letters", help="List, retry or drop the messages that could not be dealt with."
)

Letters = dict[str, DeadLetter]


async def _all(system: System) -> Letters:
    return {letter_id: one async for letter_id, one in dead_letters.dead_letters(system.redis)}


async def _chosen(system: System, ids: tuple[str, ...], everything: bool) -> Letters:
    if bool(ids) == everything:
        raise BadInput("give the ids of some dead letters, or --all")
    letters = await _all(system)
    for letter_id in ids:
        if letter_id not in letters:
            raise BadInput(f"there is no dead letter {letter_id[:40]!r}")
    return letters if everything else {letter_id: letters[letter_id] for letter_id in ids}


@app.command(name="list")
def list_letters(*, json: Flag = False, target: Where = None) -> None:
    """Show each dead letter, with its table and the cause. A cause may name a hidden card."""
    letters = operate(target, _all)
    if json:
        items = [
            {"id": name, "service": one.service, "table_id": one.table_id, "reason": one.reason}
            for name, one in letters.items()
        ]
        print(msgspec.json.encode({"items": items}).decode())
        return
    for name, one in letters.items():
        print(f"{name}  {one.service}  {one.table_id or 'unreadable'}")
        for line in one.reason.splitlines():
            print("   ", "".join(char if char.isprintable() else "?" for char in line))
    if not letters:
        print("No dead letters.")


@app.command
def retry(*ids: str, all: Flag = False, target: Where = None) -> int:
    """Let each letter's table go on, and send its command again. Exits with 1 if one fails."""

    async def job(system: System) -> int:
        failed = 0
        async with system.dispatcher() as dispatcher:
            for letter_id, letter in (await _chosen(system, ids, all)).items():
                if cause := await _retry(system, dispatcher, letter_id, letter):
                    print(f"{letter_id}: {cause}", file=sys.stderr)
                    failed = 1
                else:
                    print(f"{letter_id}: done")
        return failed

    return operate(target, job)


async def _retry(
    system: System, dispatcher: Dispatcher, letter_id: str, letter: DeadLetter
) -> str | None:
    """Sends a dead letter's commands again. Returns the reason if that fails."""
    try:
        requests = msgspec.msgpack.decode(letter.batch, type=Batch).requests
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        return f"it still cannot be read ({error}); drop it"
    try:
        for request in requests:
            table_id = request.table_id
            if letter.table_id and await system.logs.faults([table_id]):
                await dispatcher.ask(table_id, Restart())
            await dispatcher.ask(
                table_id,
                request.command,
                request.player_id,
                key=request.key,
                correlation_id=request.correlation_id,
            )
    except Rejected as refusal:
        # Any refusal but a 503 is final, or has made a new dead letter, so this one can go.
        if refusal.problem.status != 503:
            await dead_letters.remove(system.redis, letter_id)
        return str(refusal)
    await dead_letters.remove(system.redis, letter_id)
    return None


@app.command
def drop(*ids: str, all: Flag = False, target: Where = None) -> None:
    """Forget dead letters. A table that one has stopped stays so until `table restart`."""

    async def job(system: System) -> None:
        for letter_id in await _chosen(system, ids, all):
            await dead_letters.remove(system.redis, letter_id)
            print(f"{letter_id}: dropped")

    operate(target, job)
