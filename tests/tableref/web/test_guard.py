import errno

import httpx
import pytest
from fastapi import APIRouter
from fastapi.testclient import TestClient

from common.errors import InputError
from rules.engine import IllegalError
from tableref.web.app import Section, create_app
from tableref.web.guard import JSON_LIMIT_BYTES
from tableref.web.keys import Keys
from tableref.web.server import Server

ERRORS = {
    "input": InputError("no such board"),
    "illegal": IllegalError("no timeouts left"),
    "disk": OSError(errno.ENOSPC, "No space left on device"),
}


@pytest.fixture
def section(tmp_path):
    (tmp_path / "index.html").write_text("<p>home</p>")
    router = APIRouter()

    @router.post("/api/echo")
    def echo(body: dict[str, int]):
        return body

    @router.get("/api/fail/{kind}")
    def fail(kind: str):
        raise ERRORS[kind]

    return Section("/part", router, tmp_path)


@pytest.fixture
def keys(tmp_path_factory):
    folder = tmp_path_factory.mktemp("table")
    (folder / "secret").write_text("sesame\n")
    return Keys(folder)


def client(section, keys=None, address="127.0.0.1:8470"):
    return TestClient(create_app([section], keys), base_url=f"http://{address}")


def test_home_leads_to_the_first_section_under_a_content_policy(section):
    response = client(section).get("/")
    assert response.text == "<p>home</p>"
    assert "default-src 'self'" in response.headers["content-security-policy"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "localhost:8470"}, 200),
        ({"host": "[::1]:8470"}, 200),
        ({"origin": "http://127.0.0.1:8470"}, 200),
        ({"host": "other.example"}, 403),
        ({"host": "192.168.1.4:8470"}, 403),
        ({"host": "[broken"}, 403),
        ({"origin": "http://other.example"}, 403),
        ({"origin": "http://127.0.0.1:9999"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "cross-site", "sec-fetch-dest": "image"}, 403),
    ],
)
def test_host_and_origin_are_checked(section, headers, status):
    assert client(section).post("/part/api/echo", json={}, headers=headers).status_code == status


def test_on_the_network_nothing_is_served_without_the_secret(section, keys):
    phone = client(section, keys, "192.168.1.4:8470")
    assert {phone.get(path).status_code for path in ("/", "/part/", "/static/base.css", "/?key=wröng")} == {401}
    assert phone.post("/part/api/echo", json={}).status_code == 401
    assert phone.get("/part/", headers={"authorization": "Bearer sesame"}).status_code == 200


def test_the_link_with_the_secret_lets_that_phone_in_from_then_on(section, keys):
    phone = client(section, keys, "192.168.1.4:8470")
    assert phone.get("/?key=sesame").text == "<p>home</p>"
    assert phone.post("/part/api/echo", json={"a": 1}).json() == {"a": 1}


@pytest.mark.parametrize("chunked", [False, True])
def test_an_oversized_request_is_refused(section, chunked):
    body = b" " * (JSON_LIMIT_BYTES + 1)
    response = client(section).post("/part/api/echo", content=iter([body]) if chunked else body)
    assert (response.status_code, response.json()) == (413, {"error": "The request is larger than 1 MB."})


@pytest.mark.parametrize(
    ("kind", "status", "reason"),
    [("input", 400, "no such board"), ("illegal", 409, "no timeouts left"), ("disk", 507, "No space left")],
)
def test_errors_come_as_one_line_of_json(section, kind, status, reason):
    response = client(section).get(f"/part/api/fail/{kind}")
    assert response.status_code == status
    assert reason in response.json()["error"]


def test_a_malformed_request_names_its_field(section):
    response = client(section).post("/part/api/echo", json={"yards": "many"})
    assert response.status_code == 400
    assert response.json()["error"].startswith("yards: ")


def test_a_port_in_use_is_named(section):
    with Server([section]) as server:
        assert httpx.get(server.link("/part/"), trust_env=False).text == "<p>home</p>"
        with pytest.raises(InputError, match=f"port {server.port}"):
            Server([section], server.port)
