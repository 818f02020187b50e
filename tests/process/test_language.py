"""A user's language, over real Bot API traffic."""

from tests.process.harness import eventually


def test_the_chat_and_its_menu_follow_the_users_language_and_nobody_elses(api, betimes, ada, ben):
    ben.set_app_language("ru")
    betimes.run()
    ben.ask("напомни через 2 секунды выпить воды", "выпить воды")
    assert "Done" not in ben.expect("⏰ выпить воды").buttons
    russian = eventually(lambda: api.chat_commands.get(ben.id), "Ben's menu")
    assert russian.keys() == api.commands.keys()
    assert not any(description.isascii() for description in russian.values())
    ada.ask("/reminders", "reminder")
    assert all(description.isascii() for description in api.commands.values())

    ben.ask("/language en", "English")
    eventually(lambda: api.chat_commands[ben.id] == api.commands or None, "Ben's English menu")
