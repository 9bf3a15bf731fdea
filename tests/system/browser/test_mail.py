import pytest
from playwright.sync_api import expect

from tests.harness.running import eventually
from tests.packs.outreach.post_office import PASSWORD, USER, post_office


@pytest.fixture
def office():
    with post_office() as running:
        yield running


@pytest.fixture
def brand(space):
    return space("outreach")


@pytest.fixture
def owner(brand, office, visit):
    """At the SMTP form, with all but the password filled in."""
    owner = visit()
    owner.go(brand, "mailbox")
    owner.click("Connect an SMTP server")
    for label, value in {"Send from": USER, "Host": "127.0.0.1", "Port": str(office.port)}.items():
        owner.field(label).fill(value)
    return owner


def fail_to_send(brand, office, handle, reply):
    office.script.append(reply)
    proposal_id = brand.draft(handle, email=f"{handle}@brand.example")
    brand.app.gate.approve(brand.owner, proposal_id, {})
    eventually(lambda: brand.proposal(proposal_id)["status"] == "failed")


def test_a_mailbox_is_connected_once_its_server_takes_the_password(owner, office):
    owner.field("App password").fill("wrong")
    owner.click("Connect")
    expect(owner.front.get_by_role("alert")).to_contain_text("refused the login")

    owner.submit("Connect", App_password=PASSWORD, Send_a_test="me@brand.example")

    owner.sees(f"127.0.0.1:{office.port}")
    assert office.recipients == ["me@brand.example"]


def test_a_double_click_sends_one_email_again_and_not_the_next_too(owner, brand, office):
    owner.submit("Connect", App_password=PASSWORD)
    for handle in ("sample_hiker", "sample_baker"):
        fail_to_send(brand, office, handle, "550 Not today")
    owner.go(brand, "failed")

    owner.click("Send again to sample_baker@brand.example")
    owner.sees("is queued again")
    expect(owner.page.get_by_role("button", name="Send again")).to_have_count(1)
    owner.page.mouse.down(click_count=2)
    owner.page.mouse.up(click_count=2)

    assert eventually(lambda: office.recipients)
    owner.go(brand, "sent")
    assert len(brand.call("list_deliveries", state="failed")["deliveries"]) == 1


def test_an_email_that_may_have_gone_is_sent_again_only_after_a_warning(owner, brand, office):
    owner.submit("Connect", App_password=PASSWORD)
    fail_to_send(brand, office, "sample_hiker", "hang up")
    owner.go(brand, "failed")

    owner.click("Send again to sample_hiker@brand.example")
    owner.sees("they could get it twice")
    assert len(office.inbox) == 1
    owner.submit("Send again")

    assert eventually(lambda: len(office.inbox) == 2)


def test_a_cancelled_dm_goes_back_to_the_ready_list(brand, visit):
    brand.app.gate.approve(brand.owner, proposal_id := brand.draft("sample_hiker"), {})
    brand.app.gate.cancel(brand.owner, proposal_id)
    owner = visit()
    owner.go(brand, "failed")

    owner.click("Move to Ready to send")

    owner.sees("No failed deliveries")
    assert len(brand.call("list_deliveries", state="ready")["deliveries"]) == 1


def test_a_dialog_stays_open_until_the_list_behind_it_shows_the_result(owner, brand, office):
    owner.submit("Connect", App_password=PASSWORD)
    fail_to_send(brand, office, "sample_hiker", "hang up")
    owner.go(brand, "failed")
    owner.click("It was sent")
    owner.page.evaluate("""document.querySelector("dialog").addEventListener("close", () => {
      window.behind = document.querySelector("main").textContent;
    })""")
    slow = "setTimeout(() => done(quick(...all)), all[0].endsWith('list_deliveries') ? 500 : 0)"
    owner.page.evaluate(f"""() => {{
      const quick = fetch;
      window.fetch = (...all) => new Promise((done) => {slow});
    }}""")

    owner.submit("It was sent")

    assert "No failed deliveries" in eventually(lambda: owner.page.evaluate("window.behind"))


def test_waiting_mail_is_shown_cancelled_and_hurried_and_its_link_unsubscribes(
    owner, brand, office
):
    owner.submit("Connect", App_password=PASSWORD)
    brand.call("update_mailbox", dailyLimit=1, signature="The team")
    owner.click("Change password or server")
    owner.submit("Connect", App_password=PASSWORD)
    for handle in ("sample_first", "sample_second", "sample_third"):
        brand.app.gate.approve(
            brand.owner, brand.draft(handle, email=f"{handle}@brand.example"), {}
        )
        # Emails that are due together may leave in any order, and the first must use the limit.
        assert eventually(lambda: office.recipients)
    owner.go(brand, "waiting")
    expect(owner.page.get_by_text("The daily limit is reached.")).to_have_count(2)

    owner.click("Cancel")
    owner.submit("Do not send")
    owner.click("Send now")
    owner.sees("No email is waiting")
    assert office.recipients == ["sample_first@brand.example", "sample_second@brand.example"]

    recipient = owner.new_tab(office.inbox[0]["List-Unsubscribe"].partition(">")[0][1:])
    recipient.click("Unsubscribe")
    recipient.sees("You are unsubscribed")
    assert brand.call("list_influencers", grade="X")["total"] == 1
