import pytest

from tests.notifications.receivers import Endpoint, Mailbox
from tests.support.showdowns import running_host


@pytest.fixture(scope="package")
def mailbox():
    with Mailbox() as mailbox:
        yield mailbox


@pytest.fixture(scope="package")
def endpoint():
    with Endpoint() as endpoint:
        yield endpoint


@pytest.fixture(scope="package")
def host(tmp_path_factory, mailbox, endpoint):
    settings = {
        "smtp_url": mailbox.url,
        "mail_from": "The Club <games@club.test>",
        "webhook_hosts": f"hooks.test, {endpoint.address}",
        "public_url": "https://club.test/",
        "notice_delay": 0,
    }
    with running_host(tmp_path_factory.mktemp("host"), **settings) as host:
        yield host
