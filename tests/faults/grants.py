"""A story of an OAuth client that signs in, works, and refreshes its tokens hour after hour."""

from greenroom.access.oauth.credentials import ACCESS_LIFE, GRACE
from tests.access.oauth.application import Application, parameters
from tests.faults.stories import done


def an_oauth_client(run):
    client = Application(run.world)

    def ask(path, request):
        def attempt():
            reply = request()
            return {"code": "busy"} if reply.status >= 500 else reply.json

        return run.persist(path, attempt)

    def sign_in():
        """A code works once, so a client that loses that reply asks the person again."""
        while True:
            body = {"request": client.query()}
            consent = run.owner("token.grant", "POST", "oauth/grants", body)
            code = parameters(consent.answer["redirect"])["code"]
            call = ask("oauth code", lambda code=code: client.exchange(code))
            issued = [each for each in call.told if "access_token" in each]
            assert len(issued) <= 1, "a code was redeemed twice"
            if issued and client.works(issued[0]):
                return issued[0]
            assert len(call.answers) > 1, "an undisturbed sign-in failed"

    def refresh(tokens):
        started = run.clock.now()
        call = ask("oauth refresh", lambda: client.refresh(tokens))
        if any("error" in answer for answer in call.told):
            assert run.clock.now() - started >= GRACE, "a lost reply ended a grant within its grace"
            return None
        return call.answer

    tokens = sign_in()
    for hour in range(3):
        run.token = tokens["access_token"]
        done(run.agent("set_round_name", name=f"Hour {hour}"))
        run.sources.run(ACCESS_LIFE.total_seconds())
        assert not client.works(tokens), "an access token outlived its hour"
        spent, tokens = tokens, refresh(tokens)
        if tokens is None:
            spent, tokens = None, sign_in()
        assert client.works(tokens), "a refresh gave a token that does not work"

    run.sources.run(GRACE.total_seconds())
    if spent:
        reused = ask("oauth reuse", lambda: client.refresh(spent)).answer
        assert reused["error"] == "invalid_grant"
        assert not client.works(tokens), "a copied refresh token did not end the grant"


STORIES = [an_oauth_client]
