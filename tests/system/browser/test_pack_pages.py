from playwright.sync_api import expect

from tests.system.browser.shop import Balance


def test_a_pack_brings_a_page_as_a_plain_module_only_where_it_is_installed(space, visit):
    shop, other, owner = space("shop"), space("notes"), visit()
    owner.go(shop, "review")

    owner.page.get_by_role("link", name="Shop").click()
    owner.click("Credit Ada")

    owner.sees("Given here: 1")
    assert shop.app.gate.view(shop.owner).get(Balance.key(customer="Ada")).cents == 500
    owner.go(other, "review")
    expect(owner.page.get_by_role("link", name="Shop")).to_have_count(0)


def test_a_pack_whose_pages_are_broken_does_not_stop_reviewing(space, visit):
    shop, owner = space("shop", policy="strict"), visit()
    shop.propose("give_credit", customer="Ada")
    broken = {"body": "export const pages = [", "content_type": "text/javascript"}
    owner.page.route("**/shop/pages.js*", lambda route: route.fulfill(**broken))
    owner.go(shop, "review")

    owner.page.reload()

    owner.sees("The pages of the shop pack did not load")
    owner.click("Approve")
    owner.sees("Nothing to review")
