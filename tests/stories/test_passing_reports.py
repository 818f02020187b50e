"""Corrections and reports in everyday words change the thing that they name, and no other."""


async def test_a_corrected_time_moves_the_event(ada):
    await ada.say("we've got supper with Kim on saturday at 7am")
    reply = await ada.say("supper on saturday is 7pm not 7am")
    assert "Moved" in reply
    assert "19:00" in reply


async def test_a_report_ticks_the_habit_that_begins_with_its_verb(ada):
    await ada.say("track Walk 30 mins as a daily habit")
    assert "ticked today" in await ada.say("walked for 40 mins")
    assert "ticked yesterday" in await ada.say("I walked yesterday too")


async def test_a_visit_is_ticked_off_and_the_next_one_noted(world, ada):
    await ada.say("remind me in 1 hour: optician")
    await world.wait(hours=2)
    reply = await ada.say("optician done, have to go back in 3 months")
    assert "✅ optician" in reply
    assert "📌 Optician: due" in reply


async def test_a_debt_is_listed_and_a_part_payment_does_not_close_it(ada):
    await ada.say("Sue owes me £18")
    assert "Does that mean" in await ada.say("Sue paid me back 10")
    assert "£18 (Sue)" in await ada.say("who still owes me money")


async def test_a_report_of_something_else_leaves_the_last_thing_open(ada):
    await ada.say("internet bill is £32, goes out on the 19th")
    assert "Internet" not in await ada.say("called dad")
    assert "Done: Internet bill" in await ada.say("paid it")


async def test_a_parcel_is_closed_without_its_sender(ada):
    await ada.say("parcel from Evri is coming tomorrow")
    assert "Done: Parcel" in await ada.say("parcel arrived")


async def test_clearing_what_is_overdue_spares_the_rest(world, ada):
    await ada.say("remind me in 1 hour to post the form")
    await ada.say("remind me in 3 days to water the fern")
    await world.wait(hours=3)
    question = await ada.say("get rid of everything overdue")
    assert "post the form" in question
    assert "fern" not in question


async def test_everything_but_one_item_keeps_to_that_items_list(ada):
    await ada.say("add jam, rice and tea to the shopping list")
    await ada.say("add tent to the camping list")
    question = await ada.say("bought everything except the rice")
    assert [each for each in ("jam", "rice", "tea", "tent") if each in question] == ["jam", "tea"]


async def test_a_thing_is_found_by_a_related_word(ada):
    await ada.say("add flight to Oslo to my calendar for 3 March at 9am")
    assert "Oslo" in await ada.say("when are we flying")


async def test_a_correction_is_of_the_thing_on_the_day_that_it_names(ada):
    await ada.say("lunch with Jo saturday 11am")
    await ada.say("add lunch with Kim to my calendar friday 11am")
    reply = await ada.say("lunch on saturday is 1pm not 11am")
    assert "Jo" in reply
    assert "Kim" not in reply
