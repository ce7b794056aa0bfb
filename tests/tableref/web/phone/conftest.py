import pytest

from tableref.web import server
from tableref.web.phone import link


@pytest.fixture(autouse=True)
def loopback_is_the_network(monkeypatch):
    for module in (server, link):
        monkeypatch.setattr(module, "lan_addresses", lambda: ["127.0.0.1"])
