import json
import sys

from bot.mcp import client
from tests.standins import mcp_server
from tests.standins.model_api import Call


async def test_listed_servers_serve_the_owner_alone_and_one_that_fails_breaks_nothing(
    world, ada, ben, model, tmp_path, monkeypatch
):
    monkeypatch.setattr(client, "FIRST_WAIT_SECONDS", 60)
    servers = {
        "lamp": {"command": sys.executable, "args": [mcp_server.__file__]},
        "gone": {"command": "no-such-program"},
    }
    (tmp_path / "mcp.json").write_text(json.dumps({"mcpServers": servers}))
    await world.restart(mcp_config=tmp_path / "mcp.json")
    model.script(Call("lamp__switch", {"on": True}), "It's on.", Call("lamp__die"), "Oh dear.")
    assert await ada.say("lights, please") == "It's on."
    assert "The lamp is on." in model.requests[-1]["messages"][-1]["content"]
    assert await ada.say("now break it") == "Oh dear."
    assert "lamp failed" in model.requests[-1]["messages"][-1]["content"]
    await ben.say("hello")
    assert "lamp__" not in json.dumps(model.requests[-1])


async def test_a_server_that_never_answers_does_not_hold_up_the_chat(world, ada, model, tmp_path, monkeypatch):
    monkeypatch.setattr(client, "FIRST_WAIT_SECONDS", 0.1)
    servers = {"mute": {"command": sys.executable, "args": ["-c", "import sys; sys.stdin.read()"]}}
    (tmp_path / "mcp.json").write_text(json.dumps({"mcpServers": servers}))
    await world.restart(mcp_config=tmp_path / "mcp.json")
    assert await ada.say("hello") == "OK."
