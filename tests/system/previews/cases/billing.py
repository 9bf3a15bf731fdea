"""The writes of the Django REST framework app in `billing_app.py`."""

from tests.system.previews.table import WORD, Case, Thing, get, send


def record(kind, fields, *changes):
    one = f"/{kind}/{{id}}/"
    make = [send("POST", f"/{kind}/", {"name": WORD, "notes": WORD} | fields, id="id")]
    colleague = [send("PATCH", one, each) for each in ({"name": WORD}, {"notes": WORD}, *changes)]
    return Thing(get(one), make, colleague, "updated_at")


def listed(kind, fields):
    return Thing(get(f"/{kind}/"), colleague=[send("POST", f"/{kind}/", {"name": WORD} | fields)])


BILL = {"amount": 100, "tags": [WORD], "address": {"city": WORD, "street": WORD}}
PERSON = {"email": "{word}@example.com", "active": True}
PRICE = {"price": "12.50"}
CUSTOMER = record("customers", PERSON, {"active": False})
INVOICE = record("invoices", BILL, {"address": {"city": "{word}", "floor": WORD}})
PRODUCT = record("products", PRICE)
NAMED = {"name": WORD, "notes": WORD}

CASES = [
    Case("customers_create", "none", listed("customers", PERSON), NAMED),
    Case("customers_update", "exact", CUSTOMER, NAMED | {"email": None, "active": False}),
    Case("customers_partial_update", "exact", CUSTOMER, {"email": None, "name": WORD}),
    Case("customers_destroy", "exact", CUSTOMER),
    Case("invoices_create", "none", listed("invoices", BILL), NAMED | BILL),
    Case("invoices_update", "exact", INVOICE, NAMED | BILL | {"amount": 250}),
    # It keeps the optional fields that a PUT leaves out.
    Case("invoices_update", "context", INVOICE, {"name": WORD, "amount": 250}, "in part"),
    Case("invoices_partial_update", "exact", INVOICE, {"amount": 250, "tags": [WORD, WORD]}),
    # It replaces an object in a PATCH whole, where a merge patch would keep the street.
    Case(
        "invoices_partial_update", "context", INVOICE, {"address": {"city": WORD}}, about="nested"
    ),
    Case("invoices_partial_update", "context", INVOICE, {"id": 9999}, about="read only"),
    Case("invoices_destroy", "exact", INVOICE),
    Case("products_create", "none", listed("products", PRICE), NAMED | PRICE),
    Case("products_update", "exact", PRODUCT, NAMED | {"price": "13.00"}),
    Case("products_partial_update", "exact", PRODUCT, {"price": "0.10"}),
    Case("products_destroy", "exact", PRODUCT),
]
LASTING = """
    customers_destroy invoices_update-in-part invoices_partial_update-nested
    invoices_partial_update-read-only invoices_destroy products_destroy
"""
