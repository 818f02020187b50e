"""Files and links that come back with a reminder, from Telegram and to it."""


def test_files_come_back_by_their_ids_and_a_refused_one_leaves_the_text(api, betimes, ada):
    betimes.run()
    scan = ada.attach("document", b"JPEG", "remind me in 1 second to sign", file_name="a.jpg", mime_type="image/jpeg")
    alert = ada.expect("⏰ sign")
    ada.tap(alert, "Done")
    assert "a.jpg" in ada.expect_edit(alert).text

    photo = ada.attach("photo", b"JPEG")
    ada.say("remind me in 1 second", reply_to=photo)
    ada.expect("⏰ Photo")
    sent_again = [message.file for message in ada.messages if message.file]
    assert sent_again == [("document", scan["document"]["file_id"]), ("photo", photo["photo"][0]["file_id"])]
    assert not api.calls_to("getFile")

    api.files.clear()
    ada.say("remind me in 1 second to print it", reply_to=photo)
    assert "Done" in ada.expect("⏰ print it").buttons
    [refused] = [call for call in api.calls if (call.method, call.status) == ("sendPhoto", 400)]
    api.calls.remove(refused)  # The fixture allows no others.


def test_a_link_behind_words_keeps_its_address(api, betimes, ada):
    betimes.run()
    link = {"type": "text_link", "offset": 2, "length": 4, "url": "https://example.org/soup"}
    recipe = ada.send({"text": "A soup", "entities": [link]})
    ada.say("remind me in 1 second", reply_to=recipe)
    assert "https://example.org/soup" in ada.expect("⏰ A soup").text
