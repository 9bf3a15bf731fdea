"""What counts as a secret: by its name, or by its form."""

import base64
import re
from collections.abc import Container, Iterator
from functools import cache, lru_cache
from itertools import pairwise

# A word that ends with one of these names a secret, as `PGPASSWORD` and `apikey` do.
_SECRET_WORDS = (
    *("password", "passwd", "passphrase", "secret", "token", "authorization", "credential"),
    *("cookie", "apikey", "accesskey", "privatekey", "signingkey", "encryptionkey", "masterkey"),
    *("licensekey", "connectionstring"),
)
# These do only as a name's last word: `db_pass`, but not `pass_rate`.
_SECRET_ENDINGS = {"pass", "pwd", "otp", "totp", "auth", "bearer", "jwt"}
# With one of these words, a "token" is a cursor or a request's id, and not a credential.
_PLACE_WORDS = {"page", "pagination", "next", "previous", "continuation", "sync", "idempotency"}
# A name that ends with one of these says something about a secret, and does not hold it.
_ABOUT_WORDS = {
    *("id", "ids", "name", "names", "type", "kind", "url", "uri", "endpoint", "path", "file"),
    *("arn", "at", "date", "expires", "expiry", "length", "count", "scope", "scopes", "status"),
    *("policy", "method", "description"),
}

_KEY_FORMS = (
    r"(?:AKIA|ASIA)[A-Z0-9]{16}\b",  # AWS
    r"gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}",  # GitHub and GitLab
    r"xox[a-z]-[\w-]{10,}|xapp-[\w-]{10,}",  # Slack
    r"[sr]k_(?:live|test)_\w{10,}|whsec_[\w+/=]{16,}",  # Stripe and Standard Webhooks
    r"sk-(?=[\w-]{0,40}[A-Z0-9])[\w-]{32,}",  # OpenAI and Anthropic
    r"AIza[\w-]{35}|ya29\.[\w-]{20,}",  # Google
    r"(?:npm|hf)_[A-Za-z0-9]{30,}|pypi-[\w-]{50,}",  # npm, Hugging Face and PyPI
    r"SG\.[\w-]{16,}\.[\w-]{16,}",  # SendGrid
    r"eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*",  # A JSON Web Token
    r"gr[a-z]_[\w-]{1,120}_[0-9a-f]{64}",  # Greenroom's own
)
# The secret is the one group that takes part in a match.
_FORMS = "|".join(
    (
        rf"(?<![\w-])({'|'.join(_KEY_FORMS)})",
        r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----\s?((?:[^-]|-(?!----))*[^-\s])",
        r"://[^\s/:@]{0,200}:([^\s/@]{1,200})@",
        r"(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/([\w/-]{20,})",
        r"\b(?:Bearer|Basic) ((?=[\w.~+/-]{0,40}[0-9=])[\w.~+/-]{16,}=*)",
    )
)
# A name and its value inside a text: in a .env file, YAML, JSON, XML, a header or a query.
_NAME = r"""(?<![\w-])([\w-]{3,80}+)(?:(?:\\?["'])?[ \t]*+[=:][ \t]*+|>(?=[^<>\n]{4,4000}+</))"""
_VALUE = r"""(?mx)
    (?<=>) ([^<>\n]{4,4000}+)
  | \\" ([^"\\\n]{4,4000}+) \\"
  | " ((?:[^"\\\n]|\\.){4,4000}+) "
  | ' ([^'\n]{4,4000}+) '
  # Without quotes, a call such as `read_token(path)` or a reference such as `$TOKEN` is none.
  | (?<==) ([^\s"'&\\(\[{$=][^\s"'&\\(]{3,4000}+) (?!\()
  | (?:(?:Bearer|Basic|[Tt]oken)[ ])? ([^\s"'(\[{$=][^\s(\[]{5,500}+) [ \t\r]*$
"""
_BASE64 = r"[A-Za-z0-9+/\r\n]{12,}+[=\r\n]*+"


@lru_cache(maxsize=4096)
def is_secret_name(name: str, *, number: bool = False) -> bool:
    """`number` says that the value is one. A number of tokens is a count."""
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]
    if not words or words[-1] in _ABOUT_WORDS:
        return False
    pairs = [word + after for word, after in pairwise(words) if after == "key"]
    pairs += ["".join(words[-2:])] if words[-1] in ("keys", "string") else []
    # A phrase, such as a change's label, is about its last word: "New password", "Secret level".
    among = [words[-1], *pairs] if " " in name else [*words, *pairs]
    found = [word for word in among if word.removesuffix("s").endswith(_SECRET_WORDS)]
    if number or _PLACE_WORDS.intersection(words):
        found = [word for word in found if "token" not in word]
    return bool(found) or (words[-1] in _SECRET_ENDINGS and " " not in name)


def spans_in(text: str, declared: Container[str] = ()) -> Iterator[tuple[int, int]]:
    """Where a text holds a well-known form of key, or a value under a secret's or declared name."""
    forms, names, values, encoded = _patterns()
    # A file is sent in base64, which anyone can decode and of which no part can be masked.
    if encoded.fullmatch(text) and any(spans_in(_decoded(text), declared)):
        yield 0, len(text)
        return
    for found in forms.finditer(text):
        yield found.span(found.lastindex or 0)
    end = 0
    for found in names.finditer(text):
        name, at = found[1], found.end()
        if (
            at > end
            and (name in declared or is_secret_name(name))
            and (value := values.match(text, at))
        ):
            start, end = value.span(value.lastindex or 0)
            number = text[start:end].rstrip(",").isdecimal()
            if name in declared or is_secret_name(name, number=number):
                yield start, end


def _decoded(text: str) -> str:
    try:
        return base64.b64decode(text).decode()
    except ValueError:
        return ""


@cache
def _patterns() -> list[re.Pattern[str]]:
    """Compiled on first use, which spares a read's cold start."""
    return [re.compile(each) for each in (_FORMS, _NAME, _VALUE, _BASE64)]
