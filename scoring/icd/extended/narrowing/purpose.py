"""Whether code has anything to do with security, going by its names and strings."""

import re
from functools import lru_cache

from scoring.icd.extended.narrowing.site import Site
from scoring.icd.extended.narrowing.source import Source

_WORD = re.compile(r"[A-Z]++(?![a-z])|[A-Z]?[a-z]++|[A-Z]+(?=[A-Z][a-z])|\n")
_SECURITY = re.compile(
    r"\b(?:token|pass ?(?:word|wd|phrase|code)|pwd|secret|nonce|salt|t?otp|csrf|xsrf|iv|pin|captcha|credential"
    r"|(?:en|de)crypt\w*|cipher|aes|rsa|hmac|jwt|o?auth|authenticat\w+|authori[sz]\w+|cookie|keygen|apikey"
    r"|session ?(?:id|key)|(?:gen|generate|create|new) session|initiali[sz]ation vector"
    r"|(?:api|private|access|signing|secure|gen|generate|generate random) key|key (?:bytes|length|len|size)"
    r"|(?:verification|confirmation|reset|security|access|activation|recovery) code)s?\b"
)


def _words(text: str) -> str:
    # Cancellation tokens belong to .NET's tasks.
    return re.sub(r"(?:cancellation|stopping) token", "", " ".join(_WORD.findall(text)).lower())


@lru_cache(maxsize=4)
def _called_for_security(source: Source) -> frozenset[str]:
    lines = (line for line in source.text.splitlines() if _SECURITY.search(_words(line)))
    return frozenset(name for line in lines for name in re.findall(r"\b(\w++)\(", line))


def no_security_use(site: Site) -> bool:
    """Nothing in the function, nor on a line that calls it, names a secret."""
    start, end = site.scope
    scope = site.source.text[start:end]
    if not site.source.function_at(site.start):
        lines = [*site.before.split("\n")[-4:], site.text, *site.after.split("\n")[:4]]
        return not _SECURITY.search(_words("\n".join(lines)))
    name = re.search(r"\b(?!function|async)(\w++)\s*(?:\(|=)", scope)
    return not _SECURITY.search(_words(scope)) and not (name and name[1] in _called_for_security(site.source))
