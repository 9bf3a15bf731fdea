"""The hashes of a grant's code and refresh tokens. Its `Grant` has those of its access tokens."""

from datetime import datetime, timedelta
from typing import Self

from pydantic import Field

from greenroom.access.token_records import hash_of
from greenroom.gate.storage.records import Record

CODE_LIFE = timedelta(minutes=5)
ACCESS_LIFE = timedelta(hours=1)
REFRESH_LIFE = timedelta(days=90)
# For this long a refresh token works again, in case the reply that replaced it was lost.
GRACE = timedelta(seconds=60)
# Of each kind at once. Only a client that refreshes in parallel holds more than two.
MOST_TOKENS = 16


class Credentials(Record):
    partition = "oauth"
    sort = "{token_id}"

    token_id: str
    client_id: str
    redirect_uri: str
    code_challenge: str
    code: str
    # When the code was issued, and after that the newest refresh token.
    issued_at: datetime
    # The hash of the prefix that all of this grant's refresh tokens share. It tells the reuse of an
    # old token from a wrong guess.
    family: str | None = None
    refresh: list[str] = Field(default_factory=list)
    replaced: list[str] = Field(default_factory=list)
    # From when its secrets were ended until a new consent's code is redeemed.
    resumable: bool = False

    def lapsed(self, now: datetime) -> bool:
        return now >= self.issued_at + (REFRESH_LIFE if self.family else CODE_LIFE)

    def redeem(self, family: str, now: datetime) -> bool:
        """Use up the code. False means that it had been used."""
        if self.family:
            return False
        self.family, self.issued_at, self.resumable = hash_of(family), now, False
        return True

    def ended(self) -> Self:
        nothing: dict[str, object] = {"code": "", "family": None, "refresh": [], "replaced": []}
        return self.model_copy(update={**nothing, "resumable": True})

    def rotate(self, refresh_token: str, now: datetime) -> bool:
        """Use up a refresh token. False means that it had been used, and not just now."""
        if hash_of(refresh_token) in self.refresh:
            self.replaced, self.refresh, self.issued_at = self.refresh, [], now
        return hash_of(refresh_token) in self.replaced and now < self.issued_at + GRACE

    def add(self, refresh_token: str) -> None:
        self.refresh = [*self.refresh, hash_of(refresh_token)][-MOST_TOKENS:]
