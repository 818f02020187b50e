from tests.stories.examples import agenda, commitments, habits, household, lists, plain_words, reminders

FEATURES = (household, lists, commitments, habits, reminders, agenda, plain_words)
