import pytest

from threescore.base.redaction import mask_secrets
from threescore.base.text import one_line, printable, well_formed


def test_controls_become_visible():
    assert printable("a\x1b[2J\r\n\tb\x9b") == "a␛[2J\n\tb\ufffd"


def test_a_split_pair_is_joined_and_a_lone_half_replaced():
    assert well_formed("\ud83d\ude00 \ud83d") == "😀 \ufffd"


def test_one_line_is_cut_with_an_ellipsis():
    assert one_line("fix\n  the   discount", 12) == "fix the dis…"


@pytest.mark.parametrize(
    "template",
    [
        "export DB_PASSWORD={}",
        "curl -H 'Authorization: Bearer {}' localhost",
        "curl -u me:{} localhost",
        "psql postgres://me:{}@db/shop",
        "deploy --api-key {} --now",
        'use "apiKey": {} please',
        "the password is {}",
    ],
)
def test_labelled_secrets_are_masked(template):
    assert mask_secrets(template.format("hunter2hunter2")) == template.format("[redacted]")


@pytest.mark.parametrize(
    "secret",
    [
        "sk-ant-" + "a1" * 20,
        "ghp_" + "a1" * 18,
        "AKIA" + "A1" * 8,
        "eyJ" + "a" * 12 + ".eyJ" + "b" * 12 + ".ccc",
        "-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY-----",
    ],
)
def test_keys_are_known_by_shape(secret):
    assert mask_secrets(f"use {secret} here") == "use [redacted] here"


@pytest.mark.parametrize(
    "text",
    [
        "token bucket, 100 rps",
        "the error is token: expired",
        "token = next(tokens)",
        "API_KEY=$API_KEY npm test",
        "fix task-runner-configuration-loader-v2",
        "see src/auth/token.py:42 and http://localhost:3000/a@b",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert mask_secrets(text) == text
