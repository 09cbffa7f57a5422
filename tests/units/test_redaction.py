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
    "password": ("my password is ", "hunter2!", ", thanks"),
    "password-value": ("DB_PASSWORD=", "swordfish", " make"),
    "secret": ('{"client_secret": "', "9f8e7d6c5b4a3f2e", '"}'),
    "unnamed-key": ("here is the key for staging: ", FILLER, ""),
}


@pytest.mark.parametrize("name", [name for name, _, _ in PATTERNS])
def test_each_pattern_masks_its_sample_and_nothing_around_it(name):
    before, secret, after = SAMPLES[name]
    assert redact(before + secret + after) == f"{before}[redacted]{after}"
    assert redact(f"{before}[redacted]{after}") == f"{before}[redacted]{after}"


@pytest.mark.parametrize(
    "text",
    [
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
        "ab<private>x",
    ],
)
def test_private_text_is_removed(text):
    assert redact(text) == "ab"


@given(st.text(), st.text())
def test_a_key_is_masked_whatever_surrounds_it(before, after):
    assert FILLER not in redact(f"{before} ghp_{FILLER} {after}")
