"""The shapes of secrets.

A pattern is compiled only when the lower-cased text holds one of its clues, which keeps the usual
hook call free of regular expressions. A group named `secret` is masked in place of the whole
match, and one named `candidate` only if `is_secret` agrees.
"""

_PASSWORD = r"password|passwd|passphrase|_pass|pwd"
_KEY = r"secret|token|credentials?|sessionid|(?:api|access|private|auth|secret|encryption|signing)[_-]?key"
_VARIANT = r"(?:_?\d|_(?:prod|dev|test|staging|base))?"
_ASSIGNED = r"""\\?["']?[ \t]{0,3}(?::=|=>|[:=>])[ \t]{0,3}"""
_VALUE = (
    r"""(?P<candidate>(?<=")[^"\n]{4,200}(?=")|(?<=')[^'\n]{4,200}(?=')|[^\s"'`,;&<\\]{4,200}(?<![.)}]))"""
)
# A digit and a letter: what tells a value from a word.
_MIXED = r"(?=[^\s\d]{0,200}\d)(?=[^\sA-Za-z]{0,200}[A-Za-z])"
# Not in the middle of a word. The `n` of an escaped newline, as in JSON, is no word.
_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt]))"

SPANS_LINES = "private-key"  # every other pattern is tried line by line

# Name, clues, pattern.
PATTERNS = (
    (
        "private-key",
        ("private key",),
        r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----(?s:.*?)(?:-----END [A-Z ]{1,40}-----|\Z)",
    ),
    ("api-key", ("sk-",), _START + r"sk-(?:ant-|proj-|(?=[\w-]{0,20}[A-Za-z0-9]{16}))[\w-]{16,}"),
    ("aws-key", ("akia", "asia"), r"(?<![A-Z0-9])(?:AKIA|ASIA)[A-Z0-9]{16,}"),
    (
        "github-token",
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
        r"(?:gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,})",
    ),
    ("gitlab-token", ("glpat-",), r"glpat-[\w-]{16,}"),
    ("slack-token", ("xox", "xapp-"), r"(?:xox[abeprs]|xapp)-[\w-]{10,}"),
    (
        "webhook",
        ("hooks.slack.com", "/api/webhooks/"),
        r"(?:hooks\.slack\.com/\w+|discord(?:app)?\.com/api/webhooks)/(?P<secret>[\w/-]{20,})",
    ),
    ("stripe-key", ("k_live_", "k_test_", "whsec_"), r"(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}"),
    ("google-key", ("aiza", "ya29.", "gocspx-"), r"(?:AIza|ya29\.|GOCSPX-)[\w-]{24,}"),
    (
        "service-token",
        ("npm_", "hf_", "gsk_", "xai-", "shpat_", "dop_v1_", "lin_api_"),
        _START + r"(?:npm_|hf_|gsk_|xai-|shpat_|dop_v1_|lin_api_)[A-Za-z0-9]{30,}",
    ),
    ("pypi-token", ("pypi-ag",), r"pypi-Ag[\w-]{30,}"),
    ("sendgrid-key", ("sg.",), _START + r"SG\.[\w-]{16,64}\.[\w-]{16,}"),
    ("jwt", ("eyj",), r"(?:(?<![\w-])|(?<=\\[nrt]))eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*"),
    ("url-password", ("://",), r"://[^\s:/@]{0,100}:(?P<secret>(?![$<{*\[]|\d+[?#])[^\s/]{1,200})@"),
    (
        "authorization",
        ("bearer ", "authorization"),
        rf"(?i)(?:\bbearer {_MIXED}|authorization[\"']?: ?[\"']?(?:basic|token|bearer) )"
        r"(?P<secret>[\w.~+/=-]{12,})",
    ),
    ("login", ("curl ",), r"""\s(?:-u|--user)[ =]["']?[^\s:]{1,100}:(?P<secret>(?![$\[])[^\s"']{3,})"""),
    (
        "password-option",
        ("mysql", "sshpass", "docker login", "redis-cli"),
        r"""(?:mysql\w*\b[^\n|;&]{0,200} -p|(?:sshpass|docker login[^\n|;&]{0,200}) -p ?|"""
        r"""redis-cli[^\n|;&]{0,200} -a )["']?(?P<secret>(?![$\[])[^\s"']{3,})""",
    ),
    (
        "assigned",
        ("passw", "passphrase", "_pass", "pwd", "secret", "token", "key", "credential", "sessionid"),
        rf"""(?P<name>(?:(?i:{_PASSWORD}|{_KEY})|_KEY)(?i:{_VARIANT}){_ASSIGNED}\\?["']?|"""
        rf"""(?:--(?:password|token|api-key|secret)|_access_key) ["']?){_VALUE}""",
    ),
    (
        "spoken-password",
        ("password",),
        rf"""(?P<name>(?i:password)(?: for [\w ]{{1,30}}?)? is:? ["'`]?){_MIXED}{_VALUE}""",
    ),
    (
        "spoken-key",
        ("secret", "token", "key"),
        r"(?P<name>(?:[Ss]ecret|[Tt]oken|[Kk]ey|SECRET|TOKEN|KEY)\b[^\n]{0,24}?)(?<![\w/.+-])"
        r"(?P<candidate>(?=(?:[A-Za-z_+-]{0,20}\d){3})[\w+-]{24,}={0,2})",
    ),
)


def is_secret(name: str, value: str) -> bool:
    """Whether what follows a secret's name is the secret itself, and not code, a path or a placeholder."""
    import re

    if value[0] in "$<{*[/~%" or (name.startswith("PWD") and "/" in value):
        return False
    is_password = re.match(f"(?i)-*(?:{_PASSWORD})", name) is not None
    if name[-1] in "\"'":
        return is_password or (len(value) >= 8 and " " not in value and not _is_words(value))
    if re.search(r"\w[(\[]|/[\w-]+\.[a-z]{1,4}$|^[A-Za-z_]\w*(?:\.[A-Za-z_]+)+$", value):
        return False
    if is_password and re.fullmatch(r"[A-Z_\d]+=|--password=", name):
        return True
    if re.search(r"[\d!@#%^]", value) and re.search("[A-Za-z]", value):
        return len(value) >= 6 if is_password else len(value) >= 8 and not _is_words(value)
    return len(value) >= 16 and value.isalnum() and not _is_words(value)


def _is_words(value: str) -> bool:
    """An identifier such as `created_at_v2` or `ReportExporterV2`. Keys have no such structure."""
    import re

    pieces = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[_-]", value)
    words = [piece for piece in pieces if piece.isalpha() and 3 < len(piece) < 13]
    has_structure = any(piece in "_-" for piece in pieces) or sum(map(str.istitle, words)) > 1
    has_noise = any(len(piece) > 4 and piece.isdigit() for piece in pieces) or "".join(pieces) != value
    return has_structure and sum(map(len, words)) > len(value) / 2 and not has_noise
