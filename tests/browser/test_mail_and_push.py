"""Coming back by mail, and being reached with the page closed, on a club's host under a path."""

import json
import re
from contextlib import ExitStack, closing
from types import SimpleNamespace

import httpx
import pytest
from playwright.sync_api import expect

from tests.notifications.push_service import PushService, Subscription
from tests.notifications.receivers import Mailbox
from tests.support.browser import PHONE, Tab
from tests.support.playing import started_table
from tests.support.showdowns import becomes, running_host
from tests.support.waiting import eventually, free_port

NAME = "Caffè, Dadi & Co."

# No test may reach a real push service, and a headless browser shows no notifications. So these
# stand in for the browser's own `PushManager`, its permission and its list of notifications.
_PAGE = """(offered) => {
    const kept = (name) => JSON.parse(localStorage.getItem(`stand-in ${name}`));
    const keep = (name, value) => localStorage.setItem(`stand-in ${name}`, JSON.stringify(value));
    const present = () => kept("subscription") && {
        ...kept("subscription"),
        toJSON: () => kept("subscription"),
        unsubscribe: async () => keep("subscription", null),
    };
    PushManager.prototype.getSubscription = async () => present();
    PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
        keep("key", applicationServerKey);
        keep("subscription", offered[kept("count") ?? 0]);
        keep("count", kept("count") + 1);
        return present();
    };
    // As on Android, the constructor is of no use.
    window.Notification = class {
        constructor() { throw new TypeError("Illegal constructor"); }
        static get permission() { return kept("permission") ?? "default"; }
        static async requestPermission() { keep("permission", "granted"); return "granted"; }
    };
    document.hasFocus = () => false;
}"""
_WORKER = """() => {
    self.shown = [];
    PushManager.prototype.subscribe = async () => ({ toJSON: () => self.replacement });
    Object.defineProperty(WindowClient.prototype, "focused", { get: () => false });
    WindowClient.prototype.focus = async () => { self.focusedATab = true; };
    registration.getNotifications = async () => [];
    registration.showNotification = async (title, more) => { shown.push({ title, ...more }); };
}"""
_RAISE = """async ([type, fields]) => {
    const event = Object.assign(new Event(type), fields);
    if (event.notification) event.notification.close = () => {};
    await new Promise((waitUntil) => dispatchEvent(Object.assign(event, { waitUntil })));
}"""


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    """`url` is the members-only gateway. The scripted players use another, which is open."""
    directory, port = tmp_path_factory.mktemp("club"), free_port()
    url = f"http://127.0.0.1:{port}/games"
    with Mailbox() as mailbox, PushService(directory) as service:
        settings = {
            "smtp_url": mailbox.url,
            "mail_from": "games@club.test",
            "push_hosts": service.address,
            "host_name": NAME,
            "notice_delay": 0,
        }
        with running_host(directory, ["projections"], **settings) as host:
            closed = {"TURNSTREAM_PUBLIC_URL": url, "TURNSTREAM_MEMBERS_ONLY": "true"}
            host.service("gateway", port, env=closed)
            host.variables["SSL_CERT_FILE"] = service.authority
            host.add("notifications", public_url=url)
            host.wait_until_ready(url)
            yield SimpleNamespace(host=host, url=url, mailbox=mailbox, service=service)


@pytest.fixture
def phone(browser, club):
    with ExitStack() as tabs:
        yield lambda player=None, **looks: tabs.enter_context(
            closing(Tab(browser, club.url, player, PHONE, **looks))
        )


def link_in(letter, part):
    return re.search(rf"http\S+{part}\S*", letter.get_content())[0]


def test_a_turn_mail_leads_a_new_device_back_to_the_table(club, phone):
    (ada, bo), mailbox, address = club.host.players(2), club.mailbox, "ada@mail.test"
    old = phone(ada).go("/me")
    mailbox.refusals["typo@mail.test"] = ["550 no such user"]
    old.page.get_by_label("Mail address").fill("typo@mail.test")
    old.button("Save the address").click()
    expect(old.page.get_by_role("alert")).to_contain_text("could not be delivered")
    old.assert_accessible()
    old.page.get_by_label("Mail address").fill(address)
    old.button("Save the address").click()

    new = phone(bo).go(link_in(mailbox.wait_for(address, 1), "/mail/confirm"))
    new.tolerate("403", "ERR_FAILED", "404")
    expect(new.page.get_by_text("not signed in as the player who asked")).to_be_visible()
    new.press("Confirm")
    expect(new.page.get_by_text("Your address is confirmed.")).to_be_visible()
    table_id = started_table([ada, bo], "showdown")
    turn = mailbox.wait_for(address, 3)
    assert turn["Subject"] == f"[{NAME}] It is your turn in Showdown (with Bo)"
    assert turn["From"].addresses[0].display_name == NAME and NAME in turn.get_content()

    # This one is an app on an iPhone's home screen, into which the link has to be pasted.
    stranger = phone(language="it")
    stranger.context.add_init_script("navigator.standalone = true")
    stranger.go(link_in(turn, "/tables/"))
    stranger.page.get_by_label("Indirizzo e-mail").fill(address)
    stranger.button("Inviami un link").click()
    expect(stranger.page.get_by_text(f"Se un giocatore ha confermato {address}")).to_be_visible()
    stranger.assert_accessible()
    link = link_in(mailbox.wait_for(address, 4), "/mail/sign-in")
    stranger.page.get_by_label("Il link dell’e-mail").fill(link)
    stranger.button("Usa questo link").click()
    stranger.assert_in_view(stranger.button("Accedi come Ada"))
    stranger.assert_accessible()

    def lose_the_answer(route):
        assert httpx.post(route.request.url, content=route.request.post_data).status_code == 200
        route.abort()

    new.go(link).page.route("**/api/v1/mail/sign-in", lose_the_answer, times=1)
    new.press("Sign in as Ada")
    new.press("Yes, switch")
    expect(new.page).to_have_url(f"{club.url}/tables/{table_id}")
    assert new.page.evaluate("fetch('/games/api/v1/me').then((me) => me.json())")["name"] == "Ada"

    stranger.tolerate("403")
    stranger.page.reload()
    expect(stranger.page.get_by_role("alert")).to_contain_text("già usato")
    expect(stranger.button("Inviami un link")).to_be_visible()
    stranger.go(turn["List-Unsubscribe"].strip("<>")).press("Annulla l’iscrizione")
    expect(stranger.page.get_by_text("Puoi ancora accedere")).to_be_visible()
    expect(old.go("/me").page.get_by_label("Tell me by mail")).not_to_be_checked()


def test_the_app_can_be_installed_and_an_iphone_is_told_to(club, phone):
    tab = phone(club.host.player())
    tab.context.add_init_script("delete window.Notification; navigator.standalone = false")
    expect(tab.go("/me").page.get_by_text("Add to Home Screen")).to_be_visible()
    found = tab.context.new_cdp_session(tab.page).send("Page.getAppManifest")
    manifest = json.loads(found["data"])
    assert (found["errors"], manifest["name"]) == ([], NAME)
    assert found["manifest"]["scope"] == found["manifest"]["startUrl"] == f"{club.url}/"
    size_of = """async (src) => {
        const image = Object.assign(new Image(), { src });
        await image.decode();
        return `${image.width}x${image.height}`;
    }"""
    icons = {one["src"]: one["sizes"] for one in manifest["icons"]}
    icons[tab.page.locator("[rel=apple-touch-icon]").get_attribute("href")] = "180x180"
    assert {src: tab.page.evaluate(size_of, src) for src in icons} == icons


def test_a_turn_reaches_a_phone_once_and_with_the_page_closed(club, phone):
    ada, bo = club.host.players(2)
    first, second, third = (Subscription(club.service) for _ in range(3))
    tab = phone(ada)
    tab.tolerate("404")
    tab.context.add_init_script(f"({_PAGE})({json.dumps([first.json, second.json])})")
    tab.go("/me").button("Allow notifications").click()
    expect(tab.page.get_by_text("This device tells you")).to_be_visible()
    tab.assert_accessible()
    key = tab.page.evaluate("JSON.parse(localStorage['stand-in key'])")
    (worker,) = tab.context.service_workers
    worker.evaluate(_WORKER)
    devtools, registrations = tab.context.new_cdp_session(tab.page), []
    devtools.on("ServiceWorker.workerRegistrationUpdated", lambda e: registrations.append(e))
    devtools.send("ServiceWorker.enable")
    eventually(lambda: tab.page.evaluate("true") and any(e["registrations"] for e in registrations))
    (registration,) = registrations[-1]["registrations"]
    assert registration["scopeURL"] == f"{club.url}/"

    def deliver(payload):
        count = len(shown())
        target = {"origin": club.url, "registrationId": registration["registrationId"]}
        devtools.send("ServiceWorker.deliverPushMessage", target | {"data": json.dumps(payload)})
        return eventually(lambda: shown()[count:])[0]

    def shown():
        return worker.evaluate("shown")

    def page_tells(count):
        tab.page.evaluate("import('/static/core/inbox.js').then((inbox) => inbox.refreshInbox())")
        return len(shown()) >= count

    def endpoint():
        return tab.page.evaluate("fetch('/games/api/v1/me/push').then((r) => r.json())")["endpoint"]

    # An open page tells first, and the push that follows makes no sound.
    table_id = started_table([ada, bo], "showdown")
    eventually(lambda: page_tells(1) and shown()[-1]["title"] == "It’s your turn")
    assert (shown()[-1]["tag"], shown()[-1]["renotify"]) == (table_id, True)
    assert deliver(first.wait_for(2, key)[1])["silent"]

    tab.page.goto("about:blank")
    other = started_table([ada, bo], "showdown")
    start, turn = first.wait_for(4, key)[2:]
    assert deliver(start)["renotify"]
    told = deliver(turn)
    assert (told["title"], told["body"]) == ("It is your turn in Showdown", "with Bo")
    assert (told["tag"], told["renotify"]) == (other, True)

    # The browser has lost its subscription meanwhile, and the next page makes another.
    tab.context.add_init_script(
        "if (localStorage['stand-in count'] === '1') localStorage['stand-in subscription'] = null"
    )
    tab.go("/")
    becomes(endpoint, second.json["endpoint"])
    worker.evaluate(_RAISE, ["notificationclick", {"notification": {"data": told["data"]}}])
    expect(tab.page).to_have_url(f"{club.url}/tables/{other}")
    assert worker.evaluate("focusedATab") and len(tab.context.pages) == 1
    assert [one.get("renotify") for one in shown() if one["tag"] == other] == [True, True]

    worker.evaluate("(given) => { self.replacement = given }", third.json)
    worker.evaluate(_RAISE, ["pushsubscriptionchange", {}])
    assert endpoint() == third.json["endpoint"]
    tab.go("/me")
    becomes(endpoint, second.json["endpoint"])
    tab.button("Notify me only while a tab is open").click()
    expect(tab.button("Notify me with the page closed too")).to_be_visible()
    assert endpoint() is None


def test_a_phones_first_notification_waits_for_its_worker(club, phone):
    ada, bo = club.host.players(2)
    tab = phone(ada)
    tab.context.add_init_script(f"({_PAGE})([]); Notification.requestPermission()")
    tab.context.add_init_script(
        "ServiceWorker.prototype.postMessage = (m) => { document.body.dataset.told = m.title }"
    )
    tab.go("/")
    tab.page.wait_for_function("() => localStorage.told")
    assert tab.context.service_workers == []
    started_table([ada, bo], "showdown")
    eventually(lambda: len(ada.get("/me/notifications")["items"]) == 2)
    tab.page.evaluate("import('/static/core/inbox.js').then((inbox) => inbox.refreshInbox())")
    expect(tab.page.locator("body")).to_have_attribute("data-told", "It’s your turn")
