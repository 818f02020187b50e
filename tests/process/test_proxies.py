"""Outside traffic through real HTTP and SOCKS proxies, and loopback past them."""

import asyncio
import os
import socket
import ssl
import sys
from contextlib import aclosing
from unittest import mock

import httpx
import pytest

from bot.mcp import client as mcp_client
from bot.mcp.config import ServerConfig
from bot.settings import Settings
from bot.wiring.models import build_transcriber
from core import http as http_module
from core.clock import SystemClock
from core.errors import Refusal
from core.fetch import Fetcher
from core.http import Http
from core.proxy import proxy_for, use_proxy
from storage import users
from storage.database import open_database
from tests.process.test_setup_doctor import capable, set_up
from tests.standins import mcp_server
from tests.standins.bot_api_http import Listener
from tests.standins.proxies import OUTSIDE, PASSWORD, free_port, outside, real_proxy


@pytest.fixture(autouse=True)
def _own_environment(betimes):
    del betimes.env["NO_PROXY"]
    with mock.patch.dict(os.environ):
        yield


@pytest.fixture(params=["http", "socks"])
def proxy(request, tmp_path):
    with real_proxy(request.param, tmp_path) as address:
        yield address


@pytest.fixture
def server():
    """Answers anything as a transcription service would."""
    listener = Listener(lambda path, params: (200, {"text": "hello"}))
    listener.start()
    yield listener
    listener.close()


async def unknown_here(host, port):
    raise OSError


def test_the_bot_talks_to_telegram_through_a_proxy(api, betimes, ada, proxy):
    service = betimes.run(proxy=proxy, telegram_api_url=outside(api.url), log_level="DEBUG")
    ada.ask("remind me in 1 second to stretch", "⏰")
    assert PASSWORD not in service.output


def test_doctor_reaches_every_service_through_the_usual_variable(betimes, model_api, search_api, geo_api, proxy):
    model_api.default, search_api.results = capable, [("Paris", "https://example.org/paris", "The capital.")]
    betimes.settings |= geo_api.traffic_settings | {"llm_url": model_api.url, "llm_model": "m", "embedding_model": "e"}
    betimes.settings |= {"duckduckgo_url": search_api.url, "gemini_url": search_api.url, "gemini_key": "k"}
    betimes.settings |= {name: outside(url) for name, url in betimes.settings.items() if name.endswith("_url")}
    betimes.env["ALL_PROXY"] = proxy
    doctor = betimes.spawn("doctor", gemini_search_grounding=1)
    assert doctor.finish() == 0
    assert (doctor.stdout.count("\nok "), "ok    Proxy" in doctor.stdout, PASSWORD in doctor.output) == (
        12,
        True,
        False,
    )


def test_setup_goes_through_a_proxy(api, betimes, model_api, proxy):
    betimes.settings |= {"proxy": proxy, "telegram_api_url": outside(api.url)}
    _, saved = set_up(betimes, api.token, "other", outside(model_api.url), "", "")
    assert (saved["TELEGRAM_TOKEN"], saved["LLM_MODEL"]) == (api.token, "stand-in")


async def test_pages_and_voice_notes_go_through_a_proxy(proxy, server):
    use_proxy(proxy)
    url = f"http://{OUTSIDE}:{server.port}"
    assert b"hello" in (await Fetcher(resolver=unknown_here).get(url)).body
    with pytest.raises(Refusal, match="private or local"):
        await Fetcher().get(f"http://127.0.0.1:{server.port}")
    async with aclosing(Http()) as http:
        assert await build_transcriber(Settings(stt_url=url), http).transcribe(b"OggS", "audio/ogg") == "hello"


async def test_https_is_tunnelled_and_its_certificate_is_still_checked(proxy, tmp_path, monkeypatch):
    request = f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN={OUTSIDE}"
    openssl = await asyncio.create_subprocess_exec(
        "openssl", *request.split(), "-addext", f"subjectAltName=DNS:{OUTSIDE}"
    )
    assert await openssl.wait() == 0
    (tls := ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)).load_cert_chain("cert", "key")

    async def answer(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhello")
        writer.close()
        await writer.wait_closed()

    use_proxy(proxy)
    async with await asyncio.start_server(answer, "127.0.0.1", 0, ssl=tls) as listening:
        url = f"https://{OUTSIDE}:{listening.sockets[0].getsockname()[1]}/"
        with pytest.raises(Refusal, match="certificate is not valid"):
            await Fetcher(resolver=unknown_here).get(url)
        monkeypatch.setattr(http_module, "certificates", lambda: ssl.create_default_context(cafile="cert"))
        async with aclosing(Http()) as http:
            assert (await http.client.get(url)).text == "hello"


@pytest.mark.parametrize(("kind", "path", "scheme"), [("http", "mcp", "socks"), ("sse", "sse", "http")])
async def test_mcp_servers_are_reached_through_a_proxy_unless_on_loopback(kind, path, scheme, tmp_path, monkeypatch):
    async def tools(url):
        servers = {"lamp": ServerConfig(url=url, type=kind)}
        async with (
            open_database(tmp_path / "a.db") as db,
            aclosing(mcp_client.McpClients(db, servers, 9000)) as clients,
        ):
            return [
                tool.name
                for tool in await clients.tools(Settings().defaults.caller(await users.owner(db), SystemClock().now()))
            ]

    monkeypatch.setattr(mcp_client, "FIRST_WAIT_SECONDS", 60)
    with real_proxy(scheme, tmp_path) as proxy, socket.create_server(("127.0.0.1", 0)) as listening:
        url, number = f"http://127.0.0.1:{listening.getsockname()[1]}/{path}", listening.fileno()
        lamp = await asyncio.create_subprocess_exec(
            sys.executable, mcp_server.__file__, kind, str(number), pass_fds=[number]
        )
        try:
            use_proxy(proxy)
            assert "lamp__switch" in await tools(outside(url))
            use_proxy(f"socks://127.0.0.1:{free_port()}")
            assert "lamp__switch" in await tools(url)
        finally:
            lamp.kill()
            await lamp.wait()


@pytest.mark.parametrize("exempt", [{}, {"NO_PROXY": "127.0.0.1,localhost"}])
def test_loopback_works_beside_a_proxy_that_is_down(betimes, ada, exempt):
    betimes.env |= {"ALL_PROXY": f"socks://127.0.0.1:{free_port()}"} | exempt
    betimes.run()
    ada.ask("remind me in 2 hours to stretch", "stretch")


def test_a_proxy_that_cannot_be_used_stops_only_what_needs_it(api, betimes):
    betimes.env["ALL_PROXY"] = f"socks4://ada:{PASSWORD}@127.0.0.1:{free_port()}"
    assert betimes.spawn("remind", "in 1 hour to stretch").finish() == 0
    for command in ("run", "doctor"):
        process = betimes.spawn(command, telegram_api_url=outside(api.url), no_geo=1)
        assert (process.finish(), "ALL_PROXY should be an address" in process.output) == (1, True)
        assert not [word for word in (PASSWORD, "Traceback", "error of its own") if word in process.output]


@pytest.mark.parametrize("reply", [None, b"", b"HTTP/1.0 400 Bad Request\r\n\r\n"])
async def test_a_socks_proxy_that_hangs_or_is_none_is_an_ordinary_network_error(reply, monkeypatch):
    async def answer(reader, writer):
        await (reader.read() if reply is None else reader.read(100))
        writer.write(reply or b"")
        writer.close()
        closed.set()

    closed = asyncio.Event()
    monkeypatch.setattr(http_module, "SOCKS_SECONDS", 0.2)
    async with await asyncio.start_server(answer, "127.0.0.1", 0) as listening, aclosing(Http()) as http:
        use_proxy(f"socks://127.0.0.1:{listening.sockets[0].getsockname()[1]}")
        with pytest.raises(httpx.ProxyError):
            await http.client.get(f"http://{OUTSIDE}/")
        await closed.wait()


@pytest.mark.parametrize(
    ("host", "proxied"),
    [
        *((host, False) for host in ("localhost.", "a.localhost", "127.8.8.8", "127.1", "[::1]", "[::ffff:127.0.0.1]")),
        *((host, False) for host in ("0.0.0.0", "ollama:11434", "nas.home.test", "192.168.1.9")),
        *((host, True) for host in ("localhost.test", "nothome.test", "192.169.1.9")),
    ],
)
def test_which_hosts_are_for_the_proxy(host, proxied):
    os.environ |= {"NO_PROXY": "ollama, .home.test, 192.168.0.0/16", "HTTPS_PROXY": "overruled.test:1"}
    use_proxy("socks://127.0.0.1:1080")
    assert proxy_for(httpx.URL(f"https://{host}/")) == ("socks5://127.0.0.1:1080" if proxied else None)
