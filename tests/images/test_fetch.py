"""Every URL here leads to a server that the test has started."""

import json
import socket
import ssl
import sys

import pytest
import trustme

import foveal
from foveal.images import fetch, limits
from tests.bridges import program
from tests.website import eventually, png, website

# A second loopback address stands for a private host that is not allowed.
two_addresses = pytest.mark.skipif(
    sys.platform == "darwin", reason="macOS has one loopback address"
)


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("FOVEAL_BACKEND", "mock")
    monkeypatch.setenv("FOVEAL_ALLOW_NETWORKS", "127.0.0.1/32")
    with website() as site:
        yield site


@pytest.fixture
def dns(monkeypatch):
    """The answers to come for pictures.test, one for each look-up."""
    answers, look_up = [], socket.getaddrinfo

    def scripted(host, *rest, **options):
        if host == "pictures.test" and not answers:
            raise socket.gaierror
        return look_up(answers.pop(0) if host == "pictures.test" else host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", scripted)
    return answers


def test_a_url_is_fetched_once_through_redirects_and_stored(site):
    image = foveal.analyze({"type": "url", "url": f"{site.url}/redirect?to=/ä b.png"}).images[0]
    assert (image.width, len(site.visits)) == (64, 2)
    assert foveal.analyze(f"sha256:{image.sha256}").images[0] == image


def test_each_command_takes_a_url(site, monkeypatch):
    monkeypatch.setenv("FOVEAL_OCR", "none")
    url = f"{site.url}/a.png?size=large"
    assert "64x48" in program.foveal("analyze", url).stdout
    assert json.loads(program.foveal("batch", url).stdout)["status"] == "ok"
    assert "64x48" in json.loads(program.foveal("protocol", url).stdout)["context"]
    envelope = json.dumps({"image": {"path": url}}).encode()
    assert "64x48" in json.loads(program.foveal("protocol", stdin=envelope).stdout)["context"]


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "[::ffff:127.0.0.1]"])
def test_a_private_address_is_not_even_called(site, monkeypatch, host):
    monkeypatch.delenv("FOVEAL_ALLOW_NETWORKS")
    with pytest.raises(foveal.AccessDeniedError, match="FOVEAL_ALLOW_NETWORKS"):
        foveal.analyze(f"http://{host}:{site.port}/a.png")
    assert not site.visits


@two_addresses
def test_a_redirect_is_checked_like_the_first_address(site):
    with website("127.0.0.2") as inner, pytest.raises(foveal.AccessDeniedError, match="not a pub"):
        foveal.analyze(f"{site.url}/redirect?to={inner.url}/a.png")
    assert not inner.visits


def test_a_redirect_cannot_lead_to_a_file(site, tmp_path):
    (tmp_path / "a.png").write_bytes(png())
    with pytest.raises(foveal.AccessDeniedError, match="other than an http"):
        foveal.analyze(f"{site.url}/redirect?to={(tmp_path / 'a.png').as_uri()}")


def test_the_address_that_was_checked_is_the_one_that_is_called(site, dns):
    dns += ["127.0.0.1", "127.0.0.1"]
    foveal.analyze(f"http://pictures.test:{site.port}/a.png")
    assert len(dns) == 1
    assert site.visits[0].headers["Host"] == f"pictures.test:{site.port}"


@two_addresses
def test_a_name_that_changes_its_address_between_redirects_is_refused(site, dns):
    dns += ["127.0.0.1", "127.0.0.2"]
    with website("127.0.0.2") as inner, pytest.raises(foveal.AccessDeniedError, match="not a pub"):
        foveal.analyze(
            f"{site.url}/redirect?to=http://pictures.test:{site.port}/redirect?to=http://pictures.test:{inner.port}/a.png"
        )
    assert not inner.visits


def test_proxy_variables_are_ignored(site, monkeypatch):
    with website() as proxy:
        for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        foveal.analyze(f"{site.url}/a.png")
    assert (len(site.visits), len(proxy.visits)) == (1, 0)


def test_a_certificate_must_fit_the_name(site, dns, tmp_path, monkeypatch):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("pictures.test").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    dns.append("127.0.0.1")
    with website(tls=tls) as secure:
        assert foveal.analyze(f"https://pictures.test:{secure.port}/a.png").images[0].width == 64
        with pytest.raises(foveal.ImageNotFoundError, match="certificate"):
            foveal.analyze(f"https://127.0.0.1:{secure.port}/a.png")


def test_a_login_goes_only_to_its_own_server(site):
    with website() as other:
        foveal.analyze(f"http://me:secret@127.0.0.1:{site.port}/redirect?to={other.url}/a.png")
    assert "Authorization" in site.visits[0].headers
    assert "Authorization" not in other.visits[0].headers


@pytest.mark.parametrize(
    ("path", "error", "words"),
    [
        ("status?code=404", foveal.ImageNotFoundError, "answered 404"),
        ("status?code=403", foveal.AccessDeniedError, "login"),
        ("status?code=200", foveal.EmptyImageError, "empty"),
        ("redirect?again", foveal.ImageNotFoundError, "redirects more than 5"),
        ("gzip?", foveal.AccessDeniedError, "compressed"),
        ("promise?bytes=999999999", foveal.LimitError, "64 MB"),
        ("promise?bytes=5", foveal.ImageNotFoundError, "could not be fetched"),
        ("endless?", foveal.LimitError, "64 MB"),
    ],
)
def test_a_fault_is_named_without_the_secrets_of_the_url(site, path, error, words):
    with pytest.raises(error, match=words) as caught:
        foveal.analyze(f"http://me:secret@127.0.0.1:{site.port}/{path}&signature=secret")
    assert "secret" not in str(caught.value)


def test_an_unknown_host_and_a_malformed_url_are_named(site, dns):
    with pytest.raises(foveal.ImageNotFoundError, match=r"host of .* was not found"):
        foveal.analyze("http://pictures.test/a.png")
    for url in ("http://", "http://pictures.test:port/", "http://pictures.test:99999/"):
        with pytest.raises(foveal.UsageError, match="malformed"):
            foveal.analyze(url)


def test_a_server_that_drips_runs_out_of_time(site, monkeypatch):
    monkeypatch.setattr(fetch, "SECONDS_FOR_A_DOWNLOAD", 0.3)
    with pytest.raises(foveal.DeadlineError, match="did not arrive"):
        foveal.analyze(f"{site.url}/drip")


def test_the_timeout_of_the_request_ends_a_download(site, monkeypatch):
    monkeypatch.setenv("FOVEAL_TIMEOUT", "0.3")
    with pytest.raises(foveal.DeadlineError, match="FOVEAL_TIMEOUT"):
        foveal.analyze(f"{site.url}/held")
    eventually(lambda: len(site.hang_ups) == len(site.visits))


def test_the_downloads_of_a_request_are_bounded_together(site, monkeypatch):
    monkeypatch.setattr(limits, "MAX_DOWNLOADED_BYTES", 2 * len(png()))
    with pytest.raises(foveal.LimitError, match="several requests"):
        foveal.analyze([f"{site.url}/a.png"] * 5)
    assert len(site.visits) == 3
