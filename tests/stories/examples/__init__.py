from tests.stories.examples import (
    agenda,
    calendars,
    commitments,
    habits,
    household,
    lists,
    plain_words,
    reminders,
    standing_tasks,
)

FEATURES = (household, lists, commitments, habits, reminders, agenda, plain_words, standing_tasks, calendars)
