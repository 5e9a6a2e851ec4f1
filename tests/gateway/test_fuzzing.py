"""Generated requests, frames and stream messages: no 500, and no crash."""

import json
import re

import msgspec
import pytest
import redis
import schemathesis
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st
from msgspec import inspect
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.support import lab as lab_games
from tests.support.lab import ADD_1
from tests.support.playing import play, started_table
from tests.support.redis import running_redis
from tests.support.system import System
from turnstream.contracts.commands import Command
from turnstream.store import keys

QUICK = settings(deadline=None, database=None, suppress_health_check=list(HealthCheck))
CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]

scalars = st.none() | st.booleans() | st.integers(-(2**63), 2**64 - 1) | st.text(max_size=8)
values = st.recursive(
    scalars | st.floats(allow_nan=False, allow_infinity=False),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3)
    ),
    max_leaves=6,
)


@pytest.fixture(scope="module")
def system(tmp_path_factory):
    directory = tmp_path_factory.mktemp("fuzzing")
    env = lab_games.install(directory / "games")
    with running_redis(directory / "redis") as url, System(directory, env, redis=url) as system:
        system.up()
        yield system


def well_typed(kind):
    """Values that decode as this msgspec type, whether or not they make sense."""
    match kind:
        case inspect.UnionType(types):
            return st.one_of(*map(well_typed, types))
        case inspect.StructType():
            fields = {field.name: well_typed(field.type) for field in kind.fields}
            if kind.array_like:
                return st.tuples(*fields.values())
            tag = {"type": st.just(kind.tag)} if kind.tag else {}
            return st.fixed_dictionaries({**tag, **fields})
        case inspect.VarTupleType() | inspect.ListType():
            return st.lists(well_typed(kind.item_type), max_size=2)
        case inspect.TupleType(types):
            return st.tuples(*map(well_typed, types))
        case inspect.LiteralType(choices):
            return st.sampled_from(choices)
    return {
        inspect.IntType: st.integers(-2, 9),
        inspect.BoolType: st.booleans(),
        inspect.NoneType: st.none(),
        inspect.StrType: st.sampled_from(["", "pass", "tally"]),
        inspect.BytesType: st.sampled_from([b"", b"{}", b"\xff", b'{"type": "Pass"}']),
        inspect.DictType: st.just({}),
        inspect.AnyType: values,
    }[type(kind)]


def assert_unharmed(system):
    players = [system.player("Ada"), system.player("Bo")]
    for _ in range(8):
        table = started_table(players, "showdown", bots=1)
        play(players, table)
        assert players[0].view(table)["status"] == "finished"
    assert "starting it again" not in system.output()
    assert "partition failed" not in system.output()


def test_schemathesis_finds_no_fault_in_any_route(system):
    schema = schemathesis.openapi.from_url(f"{system.url}/api/v1/openapi.json")
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) > 35
    for operation in operations:
        # Real ids beside the generated ones, or every request would end at a 404.
        ada, bo = system.player("Ada"), system.player("Bo")
        tables = [started_table([ada, bo], "showdown", rated=False, undo=True) for _ in range(2)]
        play([ada, bo], tables[0])
        tables.append(ada.create_table("tally", 3))
        cases = operation.as_strategy() | operation.as_strategy(
            generation_mode=schemathesis.GenerationMode.NEGATIVE
        )

        @seed(1)
        @settings(QUICK, max_examples=10)
        @given(case=cases, table=st.sampled_from([*tables, None]), token=st.just(ada.token))
        def check(case, table, token):
            if table and "table_id" in (case.path_parameters or {}):
                case.path_parameters["table_id"] = table
            case.call_and_validate(headers={"Authorization": f"Bearer {token}"}, checks=CHECKS)

        check()
    assert "Traceback" not in system.output()


def test_any_frame_is_answered_and_leaves_the_socket_open(system):
    ada, bo = system.player("Ada"), system.player("Bo")
    table, probe = (started_table([ada, bo], "tally") for _ in range(2))
    fields = {
        "id": st.just("k") | values,
        "table_id": st.just(table) | values,
        "move": st.fixed_dictionaries({"type": st.just("Add") | values, "n": values}) | values,
        **dict.fromkeys(("token", "after", "expected_version", "seat"), st.integers(0, 9) | values),
    }
    kinds = st.sampled_from(["move", "move", "watch", "unwatch", "hello"])
    frames = st.fixed_dictionaries({"type": kinds}, optional=fields) | values
    with bo.socket() as socket:

        @seed(1)
        @settings(QUICK, max_examples=200)
        @given(frames.map(json.dumps) | st.text() | st.binary())
        def check(frame):
            socket._socket.send(frame)
            key = socket.move(probe, ADD_1)
            while (answer := socket.receive("error"))["id"] != key:
                assert answer["status"] < 500
            assert answer["code"] == "out_of_turn"

        check()
    assert "Traceback" not in system.output()


def test_any_stream_message_leaves_every_service_working(system):
    ada, bo = system.player("Ada"), system.player("Bo")
    tables = [started_table([ada, bo], "tally"), ada.create_table("tally", 2), "0-", "0-x", "9-x"]

    requests = st.tuples(
        st.just(0),
        st.sampled_from(tables),
        st.sampled_from([None, ada.player_id, ""]),
        st.text(max_size=3),
        st.just("fuzz"),
        well_typed(inspect.type_info(Command)),
    )
    batches = st.tuples(
        st.sampled_from([None, "nobody"]), st.lists(requests, min_size=1, max_size=1)
    )
    bot_turns = st.lists(
        st.tuples(
            st.sampled_from([*tables, "x"]),
            st.integers(-1, 9),
            st.integers(-1, 9),
            st.just("random"),
            st.just(""),
        )
    )
    messages = (batches | bot_turns | values).map(msgspec.msgpack.encode)
    with redis.Redis.from_url(system.redis_url) as store:

        def send(message, field):
            named = re.search(rb"([0-3])-", message)
            partition = int(named[1]) if named else 0
            streams = [keys.commands(partition, name) for name in ("sessions", "tally@1", "bots")]
            for stream in (*streams, keys.feed(partition), keys.turns(partition)):
                store.xadd(stream, {field: message})

        for sent, fields, examples in (
            (batches.map(msgspec.msgpack.encode), ["m"], 200),
            (messages | st.binary(), ["m", "other"], 100),
        ):
            generate = given(sent, st.sampled_from(fields))
            seed(1)(settings(QUICK, max_examples=examples)(generate(send)))()
    assert_unharmed(system)
    assert json.loads(system.run("dead-letters", "list", "--json").stdout)["items"]
    players = [ada, bo]
    table = started_table(players, "tally")
    assert len(play(players, table, moves=3)) == 3
