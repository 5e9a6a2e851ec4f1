"""Looking back, auditing, and playing on."""

import copy
import json
import re

from playwright.sync_api import expect

from tests.fixtures.tables import dump, parse, resealed
from tests.support.browser import PHONE
from tests.support.playing import play, started_table
from turnstream.engine.texts import fill


def shows(tab, moment):
    tab.shows(moment["version"])


def test_keys_slider_eyes_links_and_playing_on(finished, visit):
    table_id, (ada, _) = finished
    moments = ada.get(f"/tables/{table_id}/replay")["moments"]
    tab = visit(f"/tables/{table_id}/replay?at={moments[5]['version']}&eyes=1", ada)
    page = tab.page
    shows(tab, moments[5])
    drew = page.locator(".ts-story").get_by_text("Ada draws").first
    expect(drew).to_contain_text(" cards.")
    page.get_by_label("Whose eyes").select_option(label="All cards open")
    expect(drew).not_to_contain_text(" cards.")
    page.get_by_label("Whose eyes").press("ArrowRight")
    shows(tab, moments[6])
    expect(page.get_by_label("Whose eyes")).to_have_value("all")

    page.get_by_label("Moment").fill("9")
    for key, place in [("ArrowRight", 10), ("ArrowLeft", 9), ("End", -1), ("Home", 0)]:
        page.keyboard.press(key)
        shows(tab, moments[place])
    tab.button("Play").click()
    expect(page.locator(".ts-game")).not_to_have_attribute(
        "data-version", str(moments[0]["version"])
    )
    page.get_by_label("Moment").fill("20")
    expect(page).to_have_url(re.compile(rf"\?at={moments[20]['version']}&eyes=all$"))
    with page.expect_download() as download:
        tab.link("Log").click()
    assert download.value.path().read_bytes() == ada.log(table_id)

    tab.open_panel("Review")
    chances = page.get_by_role("img", name="Chances of winning")
    expect(chances.locator("polyline")).to_have_count(2, timeout=180_000)
    tab.assert_accessible()

    tab.button("Play on from here").click()
    tab.button("Play on").click()
    assert tab.wait_for_turn()
    table = ada.table(page.url.rsplit("/", 1)[1])
    assert table["played_on_from"] == [table_id, moments[20]["version"]]


def test_a_phone_says_what_each_step_did_and_where_it_is(finished, visit):
    table_id, (ada, _) = finished
    last = len(ada.get(f"/tables/{table_id}/replay")["moments"]) - 1
    tab = visit(f"/tables/{table_id}/replay", ada, size=PHONE)
    page = tab.page
    for place in (1, 2):
        tab.press("One move on")
        tab.assert_in_view(page.get_by_text(f"{place} / {last}"), page.locator(".ts-step li").first)
    told = page.locator(".ts-step li").all_inner_texts()
    tab.assert_in_view(tab.button("Audit passed"), page.locator(".ts-tool"))
    tab.assert_accessible()
    tab.press("Story")
    expect(page.locator('.ts-story [data-new="true"] > :last-child')).to_have_text(told)


def test_looking_back_during_a_game_offers_no_other_eyes(server, visit):
    players = [server.player("Ada"), server.player("Bo")]
    table_id = started_table(players, "build")
    play(players, table_id, 4)
    tab = visit(f"/tables/{table_id}/replay?eyes=all", players[0])
    expect(tab.page.locator(".ts-story").get_by_text("Bo draws").first).to_contain_text(" cards.")
    expect(tab.page.get_by_label("Whose eyes")).to_be_hidden()
    expect(tab.page.locator("[data-move]")).to_have_count(0)
    tab.link("Back to the game").click()
    expect(tab.page.locator('.ts-game[data-status="playing"]')).to_be_visible()


def test_a_log_file_is_audited_before_it_is_shown(finished, visit):
    table_id, (ada, _) = finished
    lines = ada.log(table_id).splitlines(keepends=True)
    tab = visit("/logs", tolerate=["422"])

    def open_file(content):
        file = {"name": "game.jsonl", "mimeType": "text/plain", "buffer": content}
        tab.page.get_by_label("Log file").set_input_files(file)
        tab.button("Audit and replay").click()

    open_file(b"Dear diary")
    expect(tab.page.get_by_role("alert")).to_contain_text("That file is no game log")
    open_file(b"".join(lines[:12] + lines[13:]))
    expect(tab.page.locator(".ts-verdict")).to_contain_text("The first bad entry is number 12.")
    open_file(b"".join(lines))
    expect(tab.button("Audit passed")).to_be_visible()
    tab.page.get_by_label("Whose eyes").select_option(label="As Player 2 saw it")
    expect(tab.page.locator(".ts-story").get_by_text("Player 1 draws").first).to_contain_text(
        " cards."
    )


def test_a_sound_log_fails_against_what_the_browser_kept(finished, visit):
    table_id, _ = finished
    tab = visit("/logs")
    for kept, findings in [
        ({"receipts": ["0" * 64]}, ["receipt that this browser kept during play is not"]),
        (
            {"commitment": "0" * 64, "nonces": ["mine"]},
            ["not the secret", "left out of the shuffle"],
        ),
    ]:
        item = [f"evidence {table_id}", json.dumps({"nonces": [], "receipts": [], **kept})]
        tab.page.evaluate("(item) => localStorage.setItem(...item)", item)
        tab.go(f"/tables/{table_id}/replay").button("Audit failed").click()
        expect(tab.page.locator('.ts-verdict li[data-passed="false"]')).to_contain_text(findings)


def audit_tab(tab, path, verdict):
    """Opens a replay's audit, and gives the part that the browser checked."""
    tab.go(path).button(verdict).click()
    return tab.page.get_by_role("region", name="Checked by this browser")


def test_a_host_that_lies_gets_no_pass(finished, visit):
    table_id, (ada, _) = finished
    path, log = f"/tables/{table_id}/replay", ada.log(table_id)
    lines, replay = parse(log), ada.get(path, face_up=True)
    tab = visit("/logs")
    page = tab.page
    told = {}
    all_is_well = {"verdict": {"ok": True, "moves": 1, "notes": []}}
    page.route("**/api/v1/logs?*", lambda route: route.fulfill(json=all_is_well))
    page.route("**/api/v1/tables/*/log", lambda route: route.fulfill(body=told["log"]))
    page.route("**/api/v1/tables/*/replay?*", lambda route: route.fulfill(json=told["replay"]))
    # The browser sees the table as it was before its end.
    page.evaluate(
        """async ([table, hash]) => {
            const { keepCommitment, keepReceipt } = await import("/static/core/evidence.js");
            keepCommitment({ ...table, ended_at: null });
            keepReceipt(table.table_id, hash);
        }""",
        [ada.table(table_id), lines[20]["hash"]],
    )

    def check(verdict, *findings, log=log, replay=replay):
        told.update(log=log, replay=replay)
        own = audit_tab(tab, path, verdict)
        for finding in findings:
            expect(own).to_contain_text(finding)
        hosts = page.get_by_role("region", name="Checked only by the host")
        expect(hosts.locator('li[data-passed="true"]')).to_contain_text("The host says")

    check("Audit passed", "key that this browser saw", "up to entry 20", "moves, events and")
    edited = [*lines[:12], {**lines[12], "at": 1}, *lines[13:]]
    check("Audit failed", "first bad entry is number 12", log=dump(edited))
    check("Audit failed", "is not in the log", "did not see during play", log=resealed(edited))
    other = copy.deepcopy(replay)
    other["moments"][3]["events"][0]["data"]["seat"] ^= 1
    check("Audit failed", "is not that of this log", replay=other)


def test_a_replay_is_compared_with_the_log_in_all_that_the_log_says(finished, visit):
    table_id, (ada, _) = finished
    path = f"/tables/{table_id}"
    replays = [ada.get(f"{path}/replay", **eyes) for eyes in ({"face_up": True}, {"seat": 1})]
    header, *entries, _ = parse(ada.log(table_id))
    accepted = visit("/logs").page.evaluate(
        """async (json) => {
            const { isReplayOf } = await import("/static/replay/shown.js");
            const [table, replays, log] = JSON.parse(json);
            const changes = {
                nothing: () => {},
                table: ({ table }) => (table.table_id = "other"),
                options: ({ table }) => (table.options.other = 1),
                result: ({ table }) => table.result.standings[0].score++,
                ending: ({ moments }) => moments.at(-1).view.result.standings[0].rank++,
                hash: ({ moments }) => (moments[3].hash = moments[4].hash),
                shorter: ({ moments }) => moments.splice(3, 1),
                swapped: ({ moments }) => moments.splice(3, 2, moments[4], moments[3]),
                view: ({ moments }) => (moments[3].view = moments[4].view),
                move: ({ moments }) => (moments[3].events[0].data.move = { type: "Other" }),
                event: ({ moments }) => (moments[0].events.at(-1).data.other = 1),
            };
            return replays.map(({ moments }, at) => Object.keys(changes).filter((name) => {
                const shown = structuredClone({ table, moments, faceUp: at === 0 });
                changes[name](shown);
                return isReplayOf(shown, log);
            }));
        }""",
        json.dumps([ada.table(table_id), replays, {"header": header, "entries": entries}]),
    )
    assert accepted == [["nothing"], ["nothing", "event"]]


NO_ED25519 = """const { importKey } = SubtleCrypto.prototype;
SubtleCrypto.prototype.importKey = function (format, key, name, ...rest) {
    return importKey.call(this, format, key, name === "Ed25519" ? "unknown" : name, ...rest);
}"""


def test_a_browser_that_cannot_check_says_so_and_claims_no_pass(finished, visit):
    table_id, (ada, _) = finished
    tab = visit("/logs", size=PHONE)
    command = f"node verify.mjs {table_id}.jsonl --key {ada.get('/host')['public_keys'][0]}"
    for lack, findings in [
        (NO_ED25519, ["are unchanged", "lacks Ed25519"]),
        ("delete Crypto.prototype.subtle", ["only at an https address"]),
    ]:
        tab.page.add_init_script(lack)
        own = audit_tab(tab, f"/tables/{table_id}/replay", "Audit incomplete")
        expect(own.locator("li")).to_contain_text(findings)
        expect(tab.page.get_by_label("Command for Node.js")).to_have_value(command)


def test_the_browser_and_the_terminal_tell_a_game_in_the_same_words(finished, visit):
    table_id, (ada, _) = finished
    version = ada.table(table_id)["ruleset_version"]
    texts = ada.get(f"/rulesets/build/{version}/assets/texts.json")["it"]
    keyed = [(texts.get(f"event.{one['type']}"), one["data"]) for one in ada.events(table_id)]
    cases = [case for case in keyed if case[0]]
    cases += [
        ("{x:per_seat} {x:count} {y:card} {z}", {"x": x, "y": []}) for x in ([0, 2], {"0": 1})
    ]
    names = ["Ada", "{Bo}"]
    told = visit("/logs").page.evaluate(
        """async ([cases, texts, names]) => {
            const { fill } = await import("/static/core/template.js");
            return cases.map(([template, data]) => fill(template, data, texts, names));
        }""",
        [cases, texts, names],
    )
    assert len(told) > 50
    assert told == [fill(template, data, texts, names) for template, data in cases]
