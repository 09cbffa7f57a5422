"""The shapes of secrets.

A pattern is compiled only when the lower-cased text holds one of its clues, which keeps the usual
hook call free of regular expressions. Where there is a group named `secret`, only that is masked.
"""

_NAME = r"(?:secret|token|api[_-]?key|access[_-]?key|private[_-]?key|auth[_-]?key|credentials?)"
_PASSWORD = r"(?:password|passwd|passphrase|_pass|_pwd)"
_ASSIGNED = r"""[\w-]{0,20}\\?["']?[ \t]{0,3}(?::=|=>|[:=])[ \t]{0,3}\\?["']?"""
_END = r"""(?=[\s"'`,;&\\]|[.)}]+(?:\s|$)|$)"""
# A digit and a letter: what tells a value from a word or a variable's name.
_MIXED = r"(?=[^\s\d]{0,200}\d)(?=[^\sA-Za-z]{0,200}[A-Za-z])"

# Name, clues, pattern.
PATTERNS = (
    (
        "private-key",
        ("private key",),
        r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----(?s:.*?)(?:-----END [A-Z ]{1,40}-----|\Z)",
    ),
    ("api-key", ("sk-",), r"(?<![A-Za-z0-9])sk-(?:ant-|proj-|(?=[\w-]{0,80}[A-Z0-9]))[\w-]{16,}"),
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
        r"\b(?:npm_|hf_|gsk_|xai-|shpat_|dop_v1_|lin_api_)[A-Za-z0-9]{30,}",
    ),
    ("pypi-token", ("pypi-ag",), r"pypi-Ag[\w-]{30,}"),
    ("sendgrid-key", ("sg.",), r"\bSG\.[\w-]{16,64}\.[\w-]{16,}"),
    ("jwt", ("eyj",), r"(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*"),
    ("url-password", ("://",), r"://[^\s:/@]{0,100}:(?P<secret>(?![$<{*\[])[^\s/]{1,200})@"),
    (
        "authorization",
        ("bearer ", "authorization"),
        rf"(?i)(?:\bbearer {_MIXED}|authorization[\"']?: ?[\"']?(?:basic|token|bearer) )"
        r"(?P<secret>[\w.~+/=-]{12,})",
    ),
    ("login", ("curl ",), r"""\s(?:-u|--user)[ =]["']?[^\s:]{1,100}:(?P<secret>(?![$\[])[^\s"']{3,})"""),
    (
        "password",
        ("passw", "passphrase", "_pass", "_pwd"),
        rf"(?i:{_PASSWORD}(?:{_ASSIGNED}| is [\"'`]?)|--password[ =][\"']?)"
        r"(?P<secret>(?![$<{*\[])(?=[^\s]{0,200}[\d!@#%^])[^\s\"'`,;&()\[\\]{6,200})" + _END,
    ),
    (
        "password-value",
        ("passw", "_pass", "_pwd"),
        r"""(?:(?:PASSWORD|PASSWD|_PASS|_PWD)=["']?|(?i:password)["']? ?[:=] ?["']|--password=)"""
        r"""(?P<secret>(?![$<{*\[])[^\s"'`;]{4,200})""",
    ),
    (
        "secret",
        ("secret", "token", "key", "credential"),
        rf"(?:(?i:{_NAME}){_ASSIGNED}|_KEY=[\"']?|--(?:token|api-key|secret) [\"']?)"
        rf"(?P<secret>{_MIXED}[\w.~+/=!@#%^-]{{12,}}){_END}",
    ),
    (
        "unnamed-key",
        ("secret", "token", "key"),
        r"(?:[Ss]ecret|[Tt]oken|[Kk]ey|SECRET|TOKEN|KEY)\b[^\n]{0,24}?(?<![\w/.+-])"
        r"(?P<secret>(?=(?:[A-Za-z_+-]{0,20}\d){3})(?=[^\sa-z]{0,40}[a-z])(?=[^\sA-Z]{0,40}[A-Z])[\w+-]{24,}={0,2})",
    ),
)
