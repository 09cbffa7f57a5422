import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillgood.capture.redact import redact
from stillgood.capture.secrets import PATTERNS

FILLER = "aB3dE5gH7jK9mN1pQ2sT4vW6yZ8cF0hJ"
# For each pattern: the text before the secret, the secret, and the text after. All are made up.
SAMPLES = {
    "private-key": (
        "",
        "-----BEGIN RSA " + f"PRIVATE KEY-----\n{FILLER}\n-----END RSA PRIVATE KEY-----",
        "\n",
    ),
    "api-key": ("use ", f"sk-proj-{FILLER}", " now"),
    "aws-key": ("id ", "AKIA" + FILLER[:16].upper(), "."),
    "github-token": ("", f"ghp_{FILLER}", ""),
    "gitlab-token": ("", f"glpat-{FILLER}", ""),
    "slack-token": ("", f"xoxb-12345-{FILLER}", ""),
    "webhook": ("https://hooks.slack.com/services/", f"T01/B02/{FILLER}", ""),
    "stripe-key": ("", f"sk_live_{FILLER}", ""),
    "google-key": ("?k=", f"AIza{FILLER}", "&x=1"),
    "service-token": ("", f"npm_{FILLER}", ""),
    "pypi-token": ("", f"pypi-Ag{FILLER}", ""),
    "sendgrid-key": ("", f"SG.{FILLER}.{FILLER}", ""),
    "jwt": ("", f"eyJ{FILLER}.{FILLER}.{FILLER}", ""),
    "url-password": ("postgres://app:", "p@ss:word", "@db.internal/app"),
    "authorization": ("Authorization: Basic ", "dXNlcjpwYXNzd29yZA==", "\n"),
    "login": ("curl -u admin:", "letmein", " localhost"),
    "password-option": ("mysql -u root -p", "S3cretPass99", " shop"),
    "assigned": ('{"client_secret": "', "9f8e7d6c5b4a3f2e", '"}'),
    "spoken-password": ("my password for staging is ", "hunter2!", ", thanks"),
    "spoken-key": ("here is the key for staging: ", FILLER, ""),
}


@pytest.mark.parametrize("name", [name for name, _, _ in PATTERNS])
def test_each_pattern_masks_its_sample_and_nothing_around_it(name):
    before, secret, after = SAMPLES[name]
    assert redact(before + secret + after) == f"{before}[redacted]{after}"
    assert redact(f"{before}[redacted]{after}") == f"{before}[redacted]{after}"


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ("my api key {} please", "9f8e7d6c5b4a39281706f5e4d3c2b1a0"),
        ("API_KEY={}", "abcdefghijklmnopqrstuvwx"),
        ('{{"api_key": "{}"}}', "qwertyuiopasdfghjklzxcvb"),
        ("JWT_SECRET={} npm start", "sup3rs3cret"),
        ("DB_PASSWORD={} make", "swordfish"),
        ("password: {}", "correcthorsebattery"),
        ('PASSWORD="{}"', "two words 99"),
        ("sshpass -p {} ssh host", "letmein"),
        ("mysql -p{0} shop -p{0}", "S3cretPass99"),
        ("Server=db;Pwd={};", "Hunter2Hunter2"),
        ("<password>{}</password>", "Hunter2!"),
        ("Cookie: sessionid={}; theme=dark", "9f8e7d6c5b4a"),
        ("aws configure set aws_secret_access_key {}", f"wJ4/{FILLER}"),
        ('SECRET_KEY = "{}"', "django-insecure-a1$b(c*d)"),
        ("MAPS_KEY={}", FILLER),
    ],
)
def test_a_value_is_masked_however_it_is_named(template, secret):
    assert redact(template.format(secret)) == template.format("[redacted]")


@pytest.mark.parametrize(
    "text",
    [
        "tokenizer=bert-base-uncased-v2 SORT_KEY=created_at_v2_desc PWD=/srv/app2",
        "password_hash = argon2id, secret_name: prod-db-creds-v2, token_url = oauth2/v2/authorize",
        "the token: src/auth/token2.py is wrong; self.token = settings.api_token",
        "Use the key in ReportExporterV2Handler2024Q3 on sk-learn-pipeline-v2-migration",
        "open http://localhost:3000?email=a@b.com and keep the `<private>` tag",
        "the password is required, and the token: string",
        "password = os.environ['DB_PASSWORD']; token = get_token2(user)",
        "export API_KEY=$API_KEY PASSWORD=${SECRET}",
        "use task-runner-configuration-options and sk-learn-compatible-estimators",
        "commit 87da4f0c1b2e3d4f5a6b7c8d9e0f1a2b3c4d5e6f, max_tokens=4096",
        "see https://example.com:8080/a@b and git@example.com:org/repo.git",
        "--- PASS: TestKey_ParsesRsa2048AndEd25519 (0.00s)",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "a<private>x</private>b",
        "a<PRIVATE>x\ny</Private>b",
        "a<private>x<private>y</private>z</private>b",
    ],
)
def test_private_text_is_removed(text):
    assert redact(text) == "ab"


def test_private_text_that_is_never_closed_runs_to_the_end_and_says_so():
    assert redact("ab <private>x") == "ab [private to the end]"


@given(st.text(), st.text())
def test_a_key_is_masked_whatever_surrounds_it(before, after):
    assert FILLER not in redact(f"{before} ghp_{FILLER} {after}")
