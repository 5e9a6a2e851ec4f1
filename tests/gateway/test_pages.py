"""What a request for an unknown address gets, and what HEAD gets."""

import httpx
import pytest

BROWSER = "text/html,application/xhtml+xml,*/*;q=0.8"


@pytest.mark.parametrize("path", ["/nowhere", "/tables", "/tables/a/b/c", "/apiary", "/me/x.json"])
def test_a_browser_gets_the_page_with_404(lab, path):
    answer, page = httpx.get(lab.url + path, headers={"accept": BROWSER}), httpx.get(lab.url)
    assert (answer.status_code, answer.text) == (404, page.text)
    for header in ("content-type", "content-security-policy"):
        assert answer.headers[header] == page.headers[header]


@pytest.mark.parametrize("path", ["/", "/me", "/static/main.js", "/api/v1/host", "/healthz", "/x"])
def test_head_gives_what_get_gives_without_the_body(lab, path):
    with httpx.Client(base_url=lab.url) as client:
        head, get = client.head(path), client.get(path)
    assert (head.status_code, head.content) == (get.status_code, b"")
    assert head.headers["content-length"] == str(get.num_bytes_downloaded)


@pytest.mark.parametrize(
    ("path", "accept"),
    [
        ("/nowhere", "*/*"),
        ("/nowhere", "application/json"),
        ("/api", BROWSER),
        ("/api/v1/nowhere", BROWSER),
        ("/static/nowhere.js", BROWSER),
    ],
)
def test_a_program_gets_a_problem_document(lab, path, accept):
    answer = httpx.get(lab.url + path, headers={"accept": accept})
    assert (answer.status_code, answer.json()["code"]) == (404, "not_found")


@pytest.mark.parametrize(
    ("path", "accepted", "encoding"),
    [
        ("/static/app.js", "gzip, br", "gzip"),
        ("/static/texts/it.json", "gzip", "gzip"),
        ("/static/app.js", "identity", None),
        ("/static/app.js", "gzip;q=0", None),
        ("/static/icons/icon-192.png", "gzip", None),
    ],
)
def test_text_is_compressed_for_a_client_that_accepts_it(lab, path, accepted, encoding):
    answer, plain = (
        httpx.get(lab.url + path, headers={"accept-encoding": one}) for one in (accepted, "")
    )
    assert (answer.headers.get("content-encoding"), answer.content) == (encoding, plain.content)
    assert answer.headers["vary"] == "accept-encoding"
