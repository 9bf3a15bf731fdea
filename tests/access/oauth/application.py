"""An OAuth client, and the person who answers it, through the real handlers."""

from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.harness.http import Client

URL = "http://127.0.0.1:3000"
CALLBACK = "https://assistant.example/callback"
# The example in RFC 7636.
VERIFIER = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk"
CHALLENGE = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM"
FORM = {"content-type": "application/x-www-form-urlencoded"}


def parameters(url):
    return dict(parse_qsl(urlsplit(url).query))


class Application:
    """A parameter set to None is left out."""

    def __init__(self, world, redirect=CALLBACK, client_id=None):
        self.world, self.http, self.redirect = world, Client(world.app), redirect
        metadata = {"client_name": "Sample Assistant", "redirect_uris": [redirect]}
        self.id = client_id or self.http.post("/oauth/register", metadata).json["client_id"]

    def query(self, **changes):
        usual = {
            "response_type": "code",
            "client_id": self.id,
            "redirect_uri": self.redirect,
            "state": "a b&c",
            "code_challenge": CHALLENGE,
            "code_challenge_method": "S256",
            "resource": f"{URL}/mcp",
        }
        return _encoded(usual | changes)

    def authorize(self, **changes):
        return self.http.get(f"/oauth/authorize?{self.query(**changes)}")

    def shown_to(self, person):
        return person.get(f"/api/console/oauth/consent?{urlencode({'request': self.query()})}")

    def allowed_by(self, person, workspace="ops", **choices):
        path = f"/api/console/workspaces/{workspace}/oauth/grants"
        return person.post(path, {"request": self.query(), **choices})

    def code(self, person, **choices):
        return parameters(self.allowed_by(person, **choices).json["redirect"])["code"]

    def exchange(self, code, **changes):
        usual = {"code": code, "code_verifier": VERIFIER, "redirect_uri": self.redirect}
        return self.send("token", **{"grant_type": "authorization_code"} | usual | changes)

    def refresh(self, tokens, **changes):
        usual = {"grant_type": "refresh_token", "refresh_token": tokens["refresh_token"]}
        return self.send("token", **usual | changes)

    def connect(self, person, **choices):
        return self.exchange(self.code(person, **choices)).json

    def send(self, endpoint, **form):
        body = _encoded({"client_id": self.id, "resource": f"{URL}/mcp"} | form).encode()
        return self.http.post(f"/oauth/{endpoint}", body=body, headers=FORM)

    def agent(self, tokens):
        return Client(self.world.app, tokens["access_token"])

    def works(self, tokens):
        return self.agent(tokens).rpc("ping").status == 200


def _encoded(values):
    return urlencode({name: value for name, value in values.items() if value is not None})
