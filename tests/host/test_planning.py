import asyncio
import base64
import json

from turnstream.engine.cards import export_workbook
from turnstream.engine.registry import load_ruleset
from turnstream.host.planning import Planner


async def test_other_tables_are_planned_while_card_files_wait_and_too_many_are_refused():
    rules = load_ruleset("dragon")
    planner = Planner(rules)

    def upload(data):
        given = json.dumps({"cards": {"base64": base64.b64encode(data).decode()}})
        return asyncio.create_task(planner.plan(3, given.encode()))

    workbook = upload(export_workbook(rules))
    blanks = [upload(b"") for _ in range(16)]
    await asyncio.sleep(0)
    plain = await planner.plan(3, b"{}")
    assert not workbook.done()
    assert await workbook == plain
    *read, last = await asyncio.gather(*blanks, return_exceptions=True)
    assert {error.problem.faults[0].code for error in read} == {"no_cards"}
    assert last.problem.code == "overloaded"
