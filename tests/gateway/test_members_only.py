"""A host that shows strangers nothing, under a path, with its own name and text."""

import json
import re

import httpx
import pytest

from tests.support.club import NAME
from tests.support.cookies import CookieJar
from tests.support.playing import refusal, started_table
from tests.support.waiting import eventually
from turnstream.engine.errors import BadInput
from turnstream.gateway import about
from turnstream.runtime.settings import ServerSettings

FOR_STRANGERS = {
    "GET /host",
    "GET /host/about",
    "GET /rulesets",
    "GET /rulesets/{ruleset}/{version}",
    "POST /players",
    "POST /session",
    "DELETE /session",
    "POST /mail/confirm",
    "POST /mail/unsubscribe",
    "POST /mail/sign-in",
    "POST /mail/sign-in-link",
    "POST /mail/sign-in/players",
    "POST /provider/begin",
    "POST /provider/finish",
}


@pytest.fixture(scope="module")
def private(club):
    """What no stranger may learn, by the name of the parameter that asks for it."""
    ada, bo = club.member("Secret Ada"), club.member("Secret Bo")
    table_id = started_table([ada, bo], "dragon")
    ada.post(f"/tables/{table_id}/chat", text="Secret words")
    eventually(lambda: table_id in str(ada.get("/tables")))
    cup = ada.post("/tournaments", name="Secret cup", ruleset="dragon", seats=2, rounds=1)
    return {"table_id": table_id, "player_id": ada.player_id, "tournament_id": cup["tournament_id"]}


def test_no_route_of_the_openapi_document_tells_a_stranger_anything(club, private):
    document = httpx.get(f"{club.url}/api/v1/openapi.json").json()
    assert document["servers"] == [{"url": "/games"}]
    gone = club.member()
    ended = CookieJar(club.url, gone)
    gone.send("DELETE", "/me")
    strangers = [CookieJar(club.url), ended, CookieJar(club.url)]
    strangers[2].headers["authorization"] = f"Bearer {private['player_id']}.guess"
    values, answered = {**private, "ruleset": "dragon"}, set()
    for template, operations in document["paths"].items():
        template = template.removeprefix("/api/v1")
        path = re.sub(r"\{(\w+)\}", lambda found: values.get(found[1], "1"), template)
        for method in operations:
            for stranger in strangers:
                answer = stranger.request(method, path, params={"token": "x"})
                told = [one for one in ("Secret", *private.values()) if one in answer.text]
                assert not told, (method, path)
                if answer.status_code != 401:
                    answered.add(f"{method.upper()} {template}")
    assert len(document["paths"]) > 80
    assert answered == FOR_STRANGERS


def test_a_socket_tells_a_stranger_nothing(club, private):
    with CookieJar(club.url).socket() as socket:
        for table_id in (private["table_id"], "0-aaaaaaaaaaaaaaaa"):
            socket.send(json.dumps({"type": "watch", "table_id": table_id}))
            while (frame := json.loads(socket.recv(30)))["type"] == "heartbeat":
                assert frame["versions"] == {}
            assert (frame["type"], frame["code"]) == ("error", "members_only")
    assert next(club.member().updates(private["table_id"]))["view"]["seat"] is None


def test_pages_and_metrics_tell_a_stranger_nothing(club, private):
    paths = [
        "/",
        f"/tables/{private['table_id']}",
        f"/players/{private['player_id']}",
        "/players/x",
    ]
    texts = (httpx.get(club.url + path).text for path in paths)
    (page,) = {re.sub('<link rel="modulepreload" href="[a-z./-]+" />', "", one) for one in texts}
    assert httpx.get(f"{club.url}/tables/x").text == httpx.get(club.url + paths[1]).text
    assert "<title>Gatto &lt;Nero&gt; &amp; Co</title>" in page
    assert httpx.get(f"{club.url}/metrics").status_code == 404
    metrics = f"{club.gateway_url}/metrics"
    assert httpx.get(metrics, headers={"x-forwarded-for": "10.1.2.3"}).status_code == 401
    assert httpx.get(metrics).status_code == 200


def test_it_takes_new_players_by_invitation_only(club):
    assert refusal(club.client().sign_up, "Eve").code == "invite_required"
    host = club.client().get("/host")
    assert (host["invite_only"], host["members_only"], host["name"]) == (True, True, NAME)


def test_a_proxy_may_pass_the_path_on_or_take_it_off(club):
    for url in (club.url, club.gateway_url, f"{club.gateway_url}/games"):
        assert httpx.get(f"{url}/api/v1/host").json()["name"] == NAME
        assert 'src="/games/static/main.js"' in httpx.get(f"{url}/me").text
    assert httpx.get(f"{club.gateway_url}/gamesapi/v1/host").status_code == 404
    assert httpx.get(club.url).headers["location"] == f"{club.url}/"
    assert "Path=/games;" in CookieJar(club.url).sign_in(club.member()).headers["set-cookie"]


def test_the_hosts_text_is_markdown_in_which_html_stays_text(club):
    html = club.client().get("/host/about")["html"]
    assert html.startswith("<h1>House rules</h1>")
    assert "<em>kind</em>. &lt;script&gt;" in html
    assert "Perché sì." in html
    assert re.findall('href="(.*?)"', html) == ["https://example.org/privacy"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_hosts_text_as_people_save_it(tmp_path, encoding):
    (file := tmp_path / "about.txt").write_text(
        "# Regole\n\nL’età minima è 14 anni, perché è così.\n", encoding, newline="\r\n"
    )
    assert about.as_html(file) == "<h1>Regole</h1>\n<p>L’età minima è 14 anni, perché è così.</p>\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "cannot read"), (b"%PDF-1.7", "not text"), (b"x" * 300_000, "bytes at most")],
    ids=["missing", "a PDF", "huge"],
)
def test_a_text_that_cannot_be_shown_is_refused_with_its_cause(tmp_path, content, cause):
    if content:
        (tmp_path / "about").write_bytes(content)
    with pytest.raises(BadInput, match=cause):
        about.as_html(tmp_path / "about")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"public_url": "example.org"}, "must begin with"),
        ({"public_url": "https://"}, "must look like"),
        ({"public_url": 'https://example.org/a"b'}, "must look like"),
        ({"public_url": "https://example.org/games?x=1"}, "must look like"),
        ({"public_url": "https://example.org//games"}, "must look like"),
        ({"public_url": "https://example.org/a/../b"}, "must look like"),
        ({"host_name": "Club\nBcc: x"}, "one line"),
        ({"host_name": " "}, "one line"),
        ({"oidc_issuer": "https://id.example.org"}, "needs --oidc-client-id and --public-url"),
    ],
)
def test_a_setting_that_cannot_work_is_refused(settings, cause):
    with pytest.raises(BadInput, match=cause):
        ServerSettings(**settings).check()
