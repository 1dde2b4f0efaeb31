import pytest
from pydantic import SecretStr
from starlette.datastructures import Headers

from foveal.bridges.http.guard import ForeignHostError, Policy
from tests.bridges.program import foveal
from tests.serving.running import ANALYZE, MOCK, serving
from tests.website import png

ROUTES = [("POST", ANALYZE), ("POST", "/mcp"), ("GET", "/page-api/settings"), ("GET", "/metrics")]


def test_it_listens_on_loopback(mock_server):
    assert mock_server.url.startswith("http://127.0.0.1:")


@pytest.mark.parametrize("command", [["serve"], ["mcp", "--http"]])
def test_another_address_needs_a_token(command):
    done = foveal(*command, "--host", "0.0.0.0", "--port", "0")
    assert done.returncode == 2
    assert "FOVEAL_TOKEN" in done.stderr


def test_a_port_in_use_is_named(mock_server):
    done = foveal("serve", "--port", mock_server.url.rpartition(":")[2])
    assert done.returncode == 1
    assert "another --port" in done.stderr


@pytest.mark.parametrize(("method", "path"), [*ROUTES, ("GET", "/"), ("GET", "/health")])
def test_a_foreign_host_or_origin_is_refused(mock_server, method, path):
    def status(**headers):
        return mock_server.http.request(method, path, headers=headers).status_code

    for host in ("other.test", "localhost.other.test", "127.0.0.1.other.test:80", "192.0.2.1", "["):
        assert status(Host=host) == 421
    for origin in ("http://other.test", "null", "http://127.0.0.1:1", mock_server.url + ".x.test"):
        assert status(Origin=origin) == 403
    assert status(Origin=mock_server.url) not in (403, 421)
    assert status(Host="LOCALHOST:1", Origin="http://localhost:1") not in (403, 421)


def test_beyond_loopback_it_answers_to_addresses_and_to_the_names_given():
    policy = Policy.of("0.0.0.0", SecretStr("t"), ["Eyes.test"])
    assert not policy.may_edit_settings
    for host in ("192.0.2.1:8737", "[2001:db8::1]:80", "eyes.test", "localhost"):
        policy.check("/health", Headers({"Host": host}))
    with pytest.raises(ForeignHostError, match="--allow-host"):
        policy.check("/health", Headers({"Host": "other.test"}))


def test_a_token_guards_all_but_the_probes_and_the_page():
    with serving(FOVEAL_TOKEN="open-sesame", **MOCK) as served:
        for method, path in [*ROUTES, ("GET", "/v1/images/00000000")]:
            for sent in ("", "Bearer wrong", "open-sesame", "Bearer é".encode()):
                reply = served.http.request(method, path, headers={"Authorization": sent})
                assert (reply.status_code, reply.headers["WWW-Authenticate"]) == (401, "Bearer")
        for path in ("/", "/page/main.js", "/health", "/ready"):
            assert served.http.get(path).status_code == 200
        assert served.http.get("/page/%2e%2e/guard.py").status_code == 404
        served.http.headers["Authorization"] = "Bearer open-sesame"
        assert served.upload(png()).status_code == 200
        assert "open-sesame" not in served.log


def test_paths_stay_inside_the_roots(tmp_path):
    inside, outside = tmp_path / "shots", tmp_path / "shots-private"
    for folder in (inside, outside):
        folder.mkdir()
        (folder / "a.png").write_bytes(png())
    (inside / "link.png").symlink_to(outside / "a.png")
    (inside / "door").symlink_to(outside)
    with serving("--root", str(inside), **MOCK) as served:
        assert served.analyze("a.png").status_code == 200
        for path in (
            str(outside / "a.png"),
            str(outside / "absent.png"),
            (outside / "a.png").as_uri(),
            {"type": "path", "path": str(outside / "a.png")},
            f"{inside}/../shots-private/a.png",
            "../shots-private/a.png",
            "link.png",
            "door/a.png",
        ):
            assert served.analyze(path).json()["error"]["code"] == "access_denied", path


def test_without_a_root_only_the_current_folder_is_open(mock_server):
    (mock_server.home / "private.png").write_bytes(png())
    assert mock_server.analyze("../private.png").status_code == 403


def test_a_url_cannot_reach_a_private_address(real_server, site):
    assert real_server.analyze(f"{site.url}/a.png").status_code == 403
    assert not site.visits
