"""The cookie, forged requests, devices, and the download of one's data."""

import json

import httpx
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.support.cookies import CookieJar
from tests.support.playing import refusal, started_table
from tests.support.waiting import eventually
from turnstream.contracts import limits
from turnstream.gateway import cookies
from turnstream.gateway.browsers import label_of
from turnstream.runtime.settings import ServerSettings

IPHONE = (
    "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 "
    "(KHTML, like Gecko) Version/17.5 Mobile/15E148 Safari/604.1"
)
ANDROID = (
    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/126.0.0.0 Mobile Safari/537.36"
)


def closes_with_4401(socket):
    with pytest.raises(ConnectionClosed) as closed:
        for _ in range(20):
            socket.recv(30)
    return closed.value.rcvd.code == 4401


def seat_seen_on(socket, table_id):
    socket.send(json.dumps({"type": "watch", "table_id": table_id}))
    while (frame := json.loads(socket.recv(30)))["type"] != "update":
        assert frame["type"] == "heartbeat", frame
    return frame["view"]["seat"]


def test_the_cookie_is_hidden_from_scripts_and_is_not_the_bearer_token(lab, ada):
    browser = CookieJar(lab.url)
    assert browser.post("/session").json() == {"player": None}
    header = browser.sign_in(ada).headers["set-cookie"]
    assert ada.token not in header
    for part in ("HttpOnly", "SameSite=lax", "Max-Age=34560000", f"turnstream-{lab.port}="):
        assert part in header
    assert "Secure" not in header
    assert browser.patch("/me", json={"name": "Adele"}).status_code == 200
    assert ada.get("/me")["name"] == "Adele"
    assert browser.post("/session").headers["set-cookie"] == header
    assert browser.sign_in(ada).headers["set-cookie"] == header


@pytest.mark.parametrize(
    "origin", ["https://elsewhere.example", "null", "http://127.0.0.1:1", "http://127.0.0.1", ""]
)
def test_another_site_cannot_use_the_cookie(lab, ada, bo, origin):
    browser = CookieJar(lab.url, ada)
    del browser.headers["origin"]
    browser.headers.update({"origin": origin} if origin else {})
    for method, path in [("PATCH", "/me"), ("DELETE", "/me"), ("DELETE", "/session")]:
        answer = browser.request(method, path, json={"name": "Mallory"})
        assert (answer.status_code, answer.json()["code"]) == (403, "cross_site")
    with pytest.raises(InvalidStatus, match="403"), browser.socket():
        pass
    if origin:
        assert browser.sign_in(bo).json()["code"] == "cross_site"
    assert browser.get("/me").json()["name"] == "Ada"
    as_bo = {"authorization": f"Bearer {bo.token}"}
    assert browser.patch("/me", json={"name": "Bob"}, headers=as_bo).json()["name"] == "Bob"


@pytest.mark.parametrize(
    ("public_url", "host", "origin", "own"),
    [
        ("https://club.example/games", "127.0.0.1:8000", "https://club.example", True),
        ("https://Club.Example", "gateway:8000", "https://club.example", True),
        ("https://club.example", "club.example", "http://club.example", False),
        ("https://club.example", "club.example", "https://www.club.example", False),
        ("https://club.example", "192.168.1.2:8000", "http://192.168.1.2:8000", True),
        (None, "club.example", "https://club.example", True),
        (None, "127.0.0.1:8000", "https://club.example", False),
    ],
)
def test_which_pages_are_our_own_behind_a_proxy(public_url, host, origin, own):
    settings, headers = ServerSettings(public_url=public_url), {"host": host, "origin": origin}
    assert cookies.is_from_own_page(settings, headers) is own
    assert cookies.make(settings, headers, "x").secure is origin.startswith("https")


def test_signing_one_device_out_ends_its_cookie_and_its_socket_alone(lab, ada, bo):
    table_id = started_table([ada, bo], "dragon")
    phone, tablet = CookieJar(lab.url, ada, IPHONE), CookieJar(lab.url, ada, ANDROID)
    listed = tablet.get("/me/devices").json()
    assert [one["label"] for one in listed["items"]] == ["Chrome, Android", "Safari, iPhone"]
    own, lost = (one["device_id"] for one in listed["items"])
    assert listed["this_device"] == own
    with phone.socket() as stolen, tablet.socket() as kept:
        assert seat_seen_on(stolen, table_id) == seat_seen_on(kept, table_id) == 0
        bo.send("DELETE", f"/me/devices/{lost}")
        assert phone.get("/me").status_code == 200
        tablet.delete(f"/me/devices/{lost}")
        assert closes_with_4401(stolen)
        assert seat_seen_on(kept, table_id) == 0
    assert phone.get("/me").status_code == 401
    assert phone.get(f"/tables/{table_id}/view").json()["seat"] is None
    with phone.socket() as spectator:
        assert seat_seen_on(spectator, table_id) is None
    assert ada.get("/me")["name"] == "Ada"


def test_a_new_token_signs_other_browsers_out_unless_they_are_to_be_kept(lab, ada, bo):
    table_id = started_table([ada, bo], "dragon")
    home, phone = CookieJar(lab.url, ada), CookieJar(lab.url, ada)
    with phone.socket() as socket:
        first = lab.client(home.post("/me/token", json={"keep_devices": True}).json()["token"])
        assert refusal(ada.get, "/me").code == "unauthorized"
        assert seat_seen_on(socket, table_id) == 0
        second = lab.client(home.post("/me/token").json()["token"])
        assert closes_with_4401(socket)
    assert refusal(first.get, "/me").code == "unauthorized"
    assert [one.get("/me").status_code for one in (home, phone)] == [200, 401]
    second.post("/me/token")
    assert home.get("/me").status_code == 401


def test_a_browser_that_signs_out_or_changes_player_is_no_device_any_more(lab, ada, bo):
    browser = CookieJar(lab.url, ada)
    copied = httpx.Cookies(browser.cookies)
    browser.sign_in(bo)
    assert ada.get("/me/devices")["items"] == []
    assert httpx.get(f"{lab.url}/api/v1/me", cookies=copied).status_code == 401
    browser.delete("/session")
    assert (bo.get("/me/devices")["items"], len(browser.cookies)) == ([], 0)


def test_past_the_limit_the_device_that_was_idle_for_longest_goes(lab, ada):
    busy, idle, other = (CookieJar(lab.url, ada) for _ in range(3))
    busy.post("/session")
    for _ in range(limits.DEVICES - 2):
        other.cookies.clear()
        other.sign_in(ada)
    assert len(ada.get("/me/devices")["items"]) == limits.DEVICES
    assert [one.get("/me").status_code for one in (busy, idle)] == [200, 401]


def test_a_label_holds_nothing_of_the_header():
    assert label_of("<script> Firefox/130 Windows") == "Firefox, Windows"
    assert label_of("curl/8") == ""


def test_the_download_has_a_players_own_data_and_no_secret(lab, ada, bo):
    browser = CookieJar(lab.url, ada, IPHONE)
    table_id = started_table([bo, ada], "dragon", public=False)
    for player, text in ((ada, "good luck"), (bo, "what Bo said")):
        player.post(f"/tables/{table_id}/chat", text=text)
        player.send("PUT", f"/tables/{table_id}/notes", json={"text": f"note: {text}"})
    eventually(lambda: ada.get("/me/tables")["items"])
    answer = browser.get("/me/data")
    data = answer.json()
    assert data["player"] == ada.get("/me")
    assert [one["label"] for one in data["devices"]] == ["Safari, iPhone"]
    assert [(one["table_id"], one["seats"]) for one in data["tables"]] == [(table_id, [1])]
    assert data["notes"] == {table_id: {"text": "note: good luck", "seat_names": []}}
    assert [one["text"] for one in data["chat"][table_id]] == ["good luck"]
    for secret in ("what Bo said", ada.token, *browser.cookies.values()):
        assert secret not in answer.text
