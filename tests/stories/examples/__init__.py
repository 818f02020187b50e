from tests.stories.examples import agenda, commitments, habits, household, lists, reminders

FEATURES = (household, lists, commitments, habits, reminders, agenda)
