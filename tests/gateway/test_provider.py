"""Signing in at an OpenID Connect provider."""

import gzip

import httpx
import pytest
import redis

from tests.support.cookies import CookieJar


def at_provider(browser, subject, claims=None, **wish):
    """Signs in at the provider, and gives the code and the state with which it sends one back."""
    url = browser.post("/provider/begin", json=wish).json()["url"]
    back = httpx.URL(httpx.post(url, data={"sub": subject, **(claims or {})}).headers["location"])
    assert back.path == "/games/sign-in/provider"
    return {name: back.params[name] for name in ("code", "state")}


def through_provider(browser, subject, **wish):
    return browser.post("/provider/finish", json=at_provider(browser, subject, **wish)).json()


def test_an_account_at_the_provider_needs_an_invitation_once(club):
    names = {"nickname": "\N{ZERO WIDTH SPACE}", "name": "Cy " + "y" * 60}
    home, phone = CookieJar(club.url), CookieJar(club.url)
    assert through_provider(home, "cy")["code"] == "not_a_member"
    assert through_provider(home, "cy", invite="guess")["code"] == "bad_invite"
    made = through_provider(home, "cy", claims=names, invite=club.invitation, next="/logs")
    assert (made["player"]["name"], made["next"]) == ("Cy " + "y" * 37, "/logs")
    assert through_provider(phone, "cy")["player"] == phone.get("/me").json() == made["player"]


def test_a_member_connects_an_account_which_is_backed_up_and_erased(club, tmp_path):
    ada = club.member()
    home, rival = CookieJar(club.url, ada), CookieJar(club.url, club.member("Bo"))
    assert through_provider(home, "ada's account")["player"]["player_id"] == ada.player_id
    assert through_provider(rival, "ada's account")["code"] == "identity_taken"
    assert ada.get("/me/data")["identity"] == {"issuer": club.issuer, "subject": "ada's account"}
    assert through_provider(CookieJar(club.url), "ada's account")["player"] == ada.get("/me")
    ada.send("DELETE", "/me/provider")
    assert through_provider(CookieJar(club.url), "ada's account")["code"] == "not_a_member"

    through_provider(home, "ada's account")
    assert club.run("backup", tmp_path / "backup").returncode == 0
    everything = gzip.decompress((tmp_path / "backup").read_bytes())
    assert b"ada's account" in everything
    assert b"ts:identity:" in everything
    assert not [one for one in home.cookies.values() if one.encode() in everything]
    ada.send("DELETE", "/me")
    with redis.Redis.from_url(club.redis_url) as store:
        assert ada.player_id.encode() not in store.mget(store.keys("ts:identity:*") or ["none"])


def test_only_the_browser_that_began_an_attempt_can_finish_it_and_only_once(club):
    mallory, victim = CookieJar(club.url), CookieJar(club.url)
    answer = at_provider(mallory, "mallory", invite=club.invitation)
    assert victim.post("/provider/finish", json=answer).json()["code"] == "bad_attempt"
    own = at_provider(victim, "victim", invite=club.invitation)
    assert victim.post("/provider/finish", json=answer).json()["code"] == "bad_attempt"
    swapped = {**own, "code": answer["code"]}
    assert victim.post("/provider/finish", json=swapped).json()["code"] == "provider_refused"
    replay = CookieJar(club.url)
    replay.cookies = httpx.Cookies(victim.cookies)
    assert victim.post("/provider/finish", json=own).status_code == 200
    assert replay.post("/provider/finish", json=own).json()["code"] == "provider_refused"


@pytest.mark.parametrize(
    "claims",
    [
        {"forged": "yes"},
        {"aud": "another client"},
        {"iss": "http://localhost:1"},
        {"nonce": "of another attempt"},
        {"lasts": -3600},
    ],
    ids=str,
)
def test_an_id_token_that_is_not_right_signs_nobody_in(club, claims):
    browser = CookieJar(club.url)
    answer = through_provider(browser, "eve", claims=claims, invite=club.invitation)
    assert (answer["code"], browser.get("/me").status_code) == ("provider_refused", 401)


@pytest.mark.parametrize(
    "page", ["//example.org", "/\\example.org", "https://example.org", "/\t/x"]
)
def test_the_page_to_show_afterwards_is_one_of_ours(club, page):
    assert CookieJar(club.url).post("/provider/begin", json={"next": page}).status_code == 400
