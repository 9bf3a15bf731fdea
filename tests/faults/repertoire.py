"""Every story that a fault run plays."""

from tests.faults import (
    change_sets,
    connected,
    erasure,
    fleet,
    grants,
    mishaps,
    outreach,
    permits,
    personal,
    recovery,
    reviewers,
    stories,
)

SCRIPTED = [
    *stories.STORIES,
    *mishaps.STORIES,
    outreach.mail_that_waits_and_is_answered,
    *recovery.STORIES,
    *reviewers.STORIES,
    *grants.STORIES,
    erasure.a_day_of_retention,
    *connected.STORIES,
    *change_sets.STORIES,
    personal.tasks_made_as_a_sponsor,
]
STORIES = [
    *SCRIPTED,
    connected.writes_that_requests_send,
    fleet.a_fleet,
    fleet.a_fleet_behind_a_connection,
    fleet.a_fleet_that_sends_mail,
    permits.a_fleet_with_permits,
    personal.a_fleet_with_personal_credentials,
]
# A script takes much the same course each time, and a fleet never does. A request seldom
# sends its own write in a fleet, so the story in which it usually does is played more often.
WEIGHTS = [*[1] * len(SCRIPTED), 5, 10, 10, 4, 5, 6]
