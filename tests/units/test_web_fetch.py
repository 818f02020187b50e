"""The guard and the page reader. The resolver and the transport are injected, so no connection is opened."""

import asyncio
import gzip

import httpx
import pytest

from agent.web.pages import read_page
from core.errors import Refusal
from core.fetch import MAX_REDIRECTS, Fetched, Fetcher

PUBLIC, OTHER = "93.184.216.34", "2606:2800:220:1::1"
NAMES = {
    "site.test": [PUBLIC],
    "dual.test": [OTHER, PUBLIC],
    "mixed.test": [PUBLIC, "10.0.0.5"],
    "nas.test": ["192.168.1.9"],
    "localhost": ["127.0.0.1"],
}
PRIVATE = [
    *("localhost", "nas.test", "mixed.test", "127.0.0.1", "10.1.2.3", "169.254.7.7", "100.64.0.1", "0.0.0.0"),
    *("224.0.0.1", "192.0.0.9", "2130706433", "0x7f.1", "127.1", "0", "017700000001", "127.0.0.1."),
    *("[::1]", "[::]", "[fe80::1]", "[fd00::1]", "[fec0::1]", "[ff0e::1]", "[::ffff:10.0.0.1]", "[::10.0.0.1]"),
    *("[64:ff9b::a00:1]", "[2002:a00:1::]"),
]


class Net:
    def __init__(self, answer=lambda request: httpx.Response(200, text="hello"), allowed=(), **limits):
        self.seen = []

        def handle(request):
            self.seen.append(request)
            return answer(request)

        async def resolve(host, port):
            return NAMES.get(host, [])

        self.get = Fetcher(allowed, resolver=resolve, transport=httpx.MockTransport(handle), **limits).get


def redirect(location):
    return lambda request: httpx.Response(302, headers={"Location": location})


def packed(body, encoding="gzip"):
    return lambda request: httpx.Response(200, headers={"Content-Encoding": encoding}, stream=httpx.ByteStream(body))


@pytest.mark.parametrize("host", PRIVATE)
async def test_private_targets_are_refused_directly_and_after_a_redirect(host):
    net = Net(redirect(f"http://{host}/"))
    for url in (f"http://{host}/", "https://site.test/"):
        with pytest.raises(Refusal, match="private"):
            await net.get(url)
    assert [request.url.host for request in net.seen] == [PUBLIC]


@pytest.mark.parametrize(
    "url",
    [
        *("file:///notes", "ftp://site.test/", "http://me:pw@site.test/", "http://", "http://[", "http://0177.0.0.1/"),
        *("http://site.test:99999/", "http://unknown.test/", "http://xn--a/", "http://site.test/\ud800"),
    ],
)
async def test_bad_addresses_send_nothing(url):
    net = Net()
    with pytest.raises(Refusal):
        await net.get(url)
    assert not net.seen


@pytest.mark.parametrize("entry", ["nas.test", "nas.test:8080", "192.168.1.9", "192.168.1.9:8080", "192.168.0.0/16"])
async def test_the_operator_can_list_a_target(entry):
    assert (await Net(allowed=[entry]).get("http://nas.test:8080/")).body == b"hello"


@pytest.mark.parametrize("location", ["http://nas.test:81/", "http://10.0.0.5:8080/"])
async def test_a_listed_target_opens_no_other(location):
    net = Net(redirect(location), ["nas.test:8080"])
    with pytest.raises(Refusal, match="private"):
        await net.get("http://nas.test:8080/")
    assert len(net.seen) == 1


async def test_it_connects_to_the_checked_addresses_under_the_sites_name():
    def answer(request):
        if request.url.host == PUBLIC:
            raise httpx.ConnectError("no route")
        return httpx.Response(200)

    net = Net(answer)
    assert (await net.get("https://dual.test:8443/a?b=c")).url == "https://dual.test:8443/a?b=c"
    assert str(net.seen[1].url) == f"https://[{OTHER}]:8443/a?b=c"
    assert (net.seen[1].headers["Host"], net.seen[1].extensions["sni_hostname"]) == ("dual.test:8443", "dual.test")


async def test_redirects_bytes_and_time_are_capped():
    net = Net(redirect("/again"))
    with pytest.raises(Refusal, match="too many"):
        await net.get("https://site.test/")
    assert len(net.seen) == MAX_REDIRECTS + 1
    fetched = await Net(packed(gzip.compress(b"a" * 5_000_000)), max_bytes=100).get("https://site.test/")
    assert (fetched.body, fetched.truncated) == (b"a" * 100, True)
    with pytest.raises(Refusal, match="too long"):
        await Net(lambda request: asyncio.Event().wait(), seconds=0.01).get("https://site.test/")


@pytest.mark.parametrize(
    "answer",
    [packed(b"rubbish"), packed(gzip.compress(b"cut")[:-6]), packed(b"x", "br"), lambda _: httpx.Response(404)],
)
async def test_a_broken_answer_is_refused(answer):
    with pytest.raises(Refusal):
        await Net(answer).get("https://site.test/")


@pytest.mark.parametrize(
    ("kind", "charset", "body", "text"),
    [
        ("text/plain", "koi8-r", "привет".encode("koi8-r"), "привет"),
        ("text/plain", "nonsense", "café".encode(), "café"),
        ("text/plain", "hex", "café au lait".encode("cp1252"), "café au lait"),
        ("text/plain", "iso-8859-1", "it’s €5".encode("cp1252"), "it’s €5"),
        ("text/plain", "iso-8859-1", "café".encode("utf-8-sig"), "café"),
        ("text/plain", None, "日本語".encode()[:-1], "日本\ufffd"),
        ("text/plain", "utf-8", b"\xff " + "日本語".encode(), "\ufffd 日本語"),
        ("text/plain", None, "café".encode("utf-16"), "café"),
        ("application/ld+json", None, b'{"a": 1}', '{"a": 1}'),
        ("text/html", None, '<meta charset="shift_jis"><p>日本語</p>'.encode("shift_jis"), "日本語"),
        ("", None, b"<p>Open <b>daily</b></p><script>run()</script><p>at nine</p>", "Open daily\nat nine"),
    ],
)
async def test_pages_are_read_as_served(kind, charset, body, text):
    assert (await read_page(Fetched("", kind, charset, body, False))).text == text


@pytest.mark.parametrize(
    ("kind", "body", "why"),
    [
        ("application/pdf", b"%PDF", "another kind"),
        ("", b"\0\1", "another kind"),
        ("text/html", b"<div></div>", "no text"),
    ],
)
async def test_what_cannot_be_read_is_named(kind, body, why):
    with pytest.raises(Refusal, match=why):
        await read_page(Fetched("", kind, None, body, False))
