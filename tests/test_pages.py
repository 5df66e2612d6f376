"""Reading web pages, from a site on loopback."""

import gzip
import random
import socket
import time
from datetime import date

import pytest

from agent.errors import SourceError
from tests.site import Site, article, pdf
from tests.world import BURIED


def test_a_page_gives_its_main_text_title_and_dates(desk, site):
    page = desk.library.read(site.serve("/a", article(BURIED, "2024-03-12", "2024-09-01")))
    assert (page.title, page.published, page.modified) == ("Norvik news", date(2024, 3, 12), date(2024, 9, 1))
    assert BURIED in page.text
    assert "Subscribe" not in page.text


def test_a_pdf_is_known_by_its_bytes(cli, site):
    url = site.serve("/bitstreams/1/download", pdf("Date: 1 May 2021", BURIED), "text/html")
    read = cli.json("read", url)
    assert (read["url"], read["published"]) == (url, "2021-05-01")
    assert BURIED in read["text"]


def drip(request):
    for byte in b"HTTP/1.1 200 OK\r\nX-Slow: " + b"x" * 100:
        request.wfile.write(bytes([byte]))
        time.sleep(0.05)


@pytest.mark.parametrize(
    ("route", "cause"),
    [
        ((403, {}, b"No"), "403"),
        ((404, {}, b"No"), "404"),
        ((302, {"Location": "/page"}, b""), "redirects more than"),
        ((302, {"Location": "file:///page"}, b""), "Only addresses"),
        ((200, {"Content-Type": "text/html"}, random.Random(1).randbytes(5000)), "not a text"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(b" " * 30 * 2**20, 1)), "larger than 25 MB"),
        ((200, {"Content-Encoding": "gzip"}, b"not gzip"), "cannot be read"),
        (drip, "longer than 1 s"),
    ],
)
def test_a_bad_page_is_refused_quickly_with_the_cause(desk, site, monkeypatch, route, cause):
    monkeypatch.setenv("MEMENTO_PAGE_TIMEOUT", "1" if route is drip else "20")
    site.routes["/page"] = route
    with pytest.raises(SourceError, match=cause):
        desk.library.read(site.url + "/page")


def test_robots_txt_holds_after_a_redirect_and_a_host_is_not_hurried(desk, site):
    site.serve("/robots.txt", "User-agent: *\nDisallow: /*/private", "text/plain")
    site.serve("/moved", "", status=301, Location="/a/private")
    desk.library.read(site.serve("/open", article(BURIED)))
    with pytest.raises(SourceError, match=r"robots\.txt"):
        desk.library.read(site.url + "/moved")
    assert [path for path, *_ in site.visits] == ["/robots.txt", "/open", "/moved"]
    assert site.visits[2][1] - site.visits[1][1] > 0.3


def test_loopback_is_refused_unless_allowed_and_so_is_a_redirect_to_it(desk, site, monkeypatch):
    monkeypatch.setenv("MEMENTO_ALLOW_HOSTS", f"127.0.0.1:{site.port}")
    with Site() as inner:
        for url in (inner.serve("/a", article(BURIED)), site.serve("/out", "", status=302, Location=inner.url + "/a")):
            with pytest.raises(SourceError, match="MEMENTO_ALLOW_HOSTS"):
                desk.library.read(url)
        assert inner.visits == []


@pytest.mark.parametrize(
    "address",
    ["10.1.2.3", "169.254.7.7", "100.64.0.1", "0.0.0.0", "::1", "fe80::1", "::ffff:10.0.0.1", "64:ff9b::a00:1"],
)
def test_a_name_that_resolves_to_a_private_address_is_refused(desk, monkeypatch, address):
    answers = [(0, 0, 0, "", (found, 80)) for found in ("93.184.216.34", address)]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: answers)
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("It connected"))
    with pytest.raises(SourceError, match="private address"):
        desk.library.read("http://news.example/a")


def test_the_connection_goes_to_the_address_that_was_checked(desk, site, monkeypatch):
    monkeypatch.setenv("MEMENTO_ALLOW_HOSTS", "wiki.example")
    resolve, asked = socket.getaddrinfo, []
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda host, *a, **k: asked.append(host) or resolve("127.0.0.1", *a, **k)
    )
    site.serve("/a", article(BURIED))
    assert BURIED in desk.library.read(f"http://wiki.example:{site.port}/a").text
    assert [headers["Host"] for *_, headers in site.visits] == [f"wiki.example:{site.port}"] * 2
    assert asked.count("wiki.example") == 2  # once a request
