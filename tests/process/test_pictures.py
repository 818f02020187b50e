"""A goal's picture, from the command to Telegram."""

from tests.standins.bot_api_rules import png_size


def show_a_goal(api, ada):
    ada.ask("/goal add Write the report by 2030-03-01", "Write the report")
    ada.say("/goal show 1")
    return api.wait_for(lambda: next((message for message in ada.messages if message.photo), None), "a picture")


def test_a_goal_is_shown_with_a_picture(api, betimes, ada):
    betimes.run()
    picture = show_a_goal(api, ada)
    assert png_size(picture.photo) == (1200, 960)
    assert picture.text


def test_a_picture_is_sent_again_after_a_network_error(api, betimes, ada):
    api.fail("sendPhoto", 502)
    betimes.run()
    picture = show_a_goal(api, ada)
    assert [call.params["photo"].content for call in api.calls_to("sendPhoto")] == [picture.photo] * 2
