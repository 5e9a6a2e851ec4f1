"""Where the modules and names of release 0.1.0 are now. All paths are below `turnstream`."""

MODULES = {
    "contracts.lists": "contracts.api",
    "eventlog.addresses": "store.urls",
    "eventlog.backup": "cli.operate.backup_contents",
    "eventlog.bot_turns": "bots.pending_turns",
    "eventlog.channels": "players.contacts",
    "eventlog.chat": "gateway.chat",
    "eventlog.clients": "store.clients",
    "eventlog.commit": "store.commit",
    "eventlog.connection": "store.connection",
    "eventlog.derived": "readmodels.generations",
    "eventlog.ended": "eventlog.eviction",
    "eventlog.inboxes": "readmodels.inboxes",
    "eventlog.keys": "store.keys",
    "eventlog.leases": "store.leases",
    "eventlog.lobby": "readmodels.lobby",
    "eventlog.messaging": "store.messaging",
    "eventlog.outbox": "notifications.outbox",
    "eventlog.players": "players.records",
    "eventlog.risks": "store.durability",
    "eventlog.scores": "readmodels.scores",
    "eventlog.shelves": "eventlog.archive_backends",
    "eventlog.survey": "runtime.survey",
    "notifications.courier": "notifications.relay",
    "notifications.post": "notifications.sender",
    "runtime.accounts": "gateway.accounts",
    "runtime.conda": "cli.embedded.conda",
    "runtime.embedded": "cli.embedded.server",
    "runtime.host": "host",
    "runtime.notices": "readmodels.turn_notices",
    "runtime.projection": "readmodels.projection",
    "runtime.projector": "readmodels.projector",
    "runtime.recipients": "players.contacts",
    "runtime.redis_program": "cli.embedded.redis_program",
    "runtime.storage": "runtime.paths",
    "runtime.writer": "writer",
    "runtime.writer.seats": "compat.retired",
    "runtime.writer.waiting_room": "writer.archive_fetches",
}
"""The modules that are gone. The modules of a package have moved with it."""

_USUAL = "rulesets.railways.habits:USUAL"

NAMES = {
    "client.load": {"Table": "client.load:LoadTable"},
    "client.load.driver": {"Table": "client.load.driver:LoadTable"},
    "contracts.notices": {"Parcel": "notifications.outbox:OutboxItem"},
    "contracts.tables": {"SESSIONS": "contracts.services"},
    "engine.bots.levels": {"TREE_PLAYOUTS_PER_MOVE": "engine.bots.effort"},
    "engine.bots.playout": {"Ending": "engine.bots.playout:PlayoutEnd"},
    "engine.cards.sheet": {"Row": "engine.cards.sheet:SheetRow"},
    "engine.simulation": {"Plan": "engine.simulation:Series"},
    "engine.simulation.series": {"Plan": "engine.simulation:Series"},
    "eventlog.append": {
        "bury": "eventlog.dead_letters:add",
        "DEAD_LETTERS_KEPT": "eventlog.dead_letters",
    },
    "eventlog.backup": {"put_back": "cli.operate.backup_contents:restore"},
    "eventlog.bot_turns": {
        "take_on": "bots.pending_turns:add",
        "strike": "bots.pending_turns:remove",
    },
    "eventlog.clocks": {"look_again": "eventlog.clocks:postpone_check"},
    "eventlog.ended": {"put_back": "eventlog.eviction:postpone"},
    "eventlog.inboxes": dict.fromkeys(("drop", "trim"), "notifications.inboxes"),
    "eventlog.leases": {"beat": "store.leases:heartbeat"},
    "eventlog.messaging": {"instruct": "store.messaging:add_command"},
    "eventlog.outbox": {"Outbox": "compat.retired:OutboxWithPost"},
    "eventlog.players": {"Players": "compat.retired:PlayersWithChat"},
    "eventlog.scores": {
        **dict.fromkeys(("RESULTS", "RECORDED", "Unrated"), "scoring.results"),
        **dict.fromkeys(("record", "unrecorded", "next_unrated"), "scoring.results"),
        **dict.fromkeys(("set_skills", "count_game", "drop_from_leaderboards"), "scoring.writes"),
    },
    "eventlog.shelves": {
        "Shelf": "eventlog.archive_backends:ArchiveBackend",
        "shelf_at": "eventlog.archive_backends:backend_at",
    },
    "eventlog.topics": {
        "LOBBY": "readmodels.lobby",
        "SCORES": "readmodels.scores",
        "INBOXES": "readmodels.inboxes",
    },
    "notifications.courier": {"Courier": "notifications.relay:OutboxRelay"},
    "notifications.post": {"Post": "notifications.sender:Sender"},
    "rulesets.railways.outlook": {
        name: f"{_USUAL}.{name.lower()}"
        for name in (
            "INCOME_PER_DOLLAR",
            "BONUS_PER_DOLLAR",
            "TREASURY_PER_SHARE",
            "START_CITY_INCOME",
        )
    },
    "rulesets.railways.strategy": {
        "FAIR_PART": f"{_USUAL}.offer_part",
        **{
            name: f"{_USUAL}.{name.lower()}"
            for name in ("FOUNDING_PART", "FOUNDING_PER_ROUND", "INTEREST", "RIVALRY", "THRIFT")
        },
    },
    "runtime.http": {"serve_probes": "runtime.probes"},
    "runtime.notices": {"news": "notifications.news"},
    "runtime.service": {
        "persevere": "runtime.tasks:retry_through_outages",
        **dict.fromkeys(("task_group", "together"), "runtime.tasks"),
    },
    "runtime.settings": {"Settings": "runtime.settings:ServerSettings"},
    "runtime.writer.audience": {"Outbox": "writer.audience:ReplyOutbox"},
    "runtime.writer.queries": {"eyes_of": "writer.queries:seat_to_show"},
    "runtime.writer.waiting_room": {"WaitingRoom": "compat.retired"},
}
"""By old module, the names that went elsewhere: to `MODULE`, or to `MODULE:NEW_NAME`."""
