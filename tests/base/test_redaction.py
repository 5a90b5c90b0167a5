import pytest
from hypothesis import given
from hypothesis import strategies as st

from threescore.base.redaction import mask_secrets

AWKWARD = ["Xy7(k9pQz2", "hunter2plum", "a;b&c|d)e}f]g,h", "p@ss=w0rd#!", "$2b$10$abc", "пароль№7", "x7"]


@pytest.mark.parametrize(
    "template",
    [
        "DB_PASSWORD={}",
        "DB_PASS={} npm test",
        "export PGPASSWORD={}; psql",
        "A=1\r\nSMTP_PW={}\r\nB=2",
        "SECRET_KEY_BASE={}",
        "GITHUB_TOKEN_WORK={}",
        "docker run -e 'MYSQL_PWD={}' db",
        "deploy --db-pass {} --now",
        "deploy --client-secret={} --now",
        "java -Dspring.datasource.password={} -jar app.jar",
        "db:\n  password: {}\n  port: 5432",
        "  - REDIS_AUTH={}",
        "aws_secret_access_key = {}",
        "I set DB_PASS: {} and it fails",
        "user: test pass: {}",
    ],
)
def test_the_whole_value_goes_whatever_its_characters(template):
    for value in AWKWARD:
        assert mask_secrets(template.format(value)) == template.format("[redacted]")
    assert mask_secrets(template.format("[redacted]")) == template.format("[redacted]")


@pytest.mark.parametrize(
    ("template", "value"),
    [
        ('{{"dbPassword":{},"port":1}}', r'"two \"quoted\" words"'),
        (r'curl -d "{{\"password\": {}}}"', r"\"a b\""),
        ("export API_TOKEN={} && make", r"'it'\''s here'"),
        ("os.environ['DB_PASS'] = {}", "'abc'"),
        ("password: str = {}", '"plum"'),
        ("'passphrase' => {},", "'a (b'"),
        ("db:\n  password: {}\n  port: 1", "correct horse battery"),
        ("db:\n  secret: {}\n  port: 1", "|\n    first\n    second"),
        ("DB_USER=me\nDB_PASSWORD={}\n", "correct horse battery"),
        ("DB_PASSWORD={} make", r"a\ b"),
        ("DB_PASSWORD={}", '"never-closed'),
        ("DB_PASS={}", "1234"),
        ("GET /a?access_token={}&page=2", "abc123"),
        ("connect(password={})", "Xy7k9p"),
        ("postgres://me:{}@db/shop", "p@ss"),
        ("DB_PASSWORD={}", "[redacted]&what-an-older-version-left"),
    ],
)
def test_values_in_quotes_blocks_and_fields(template, value):
    assert mask_secrets(template.format(value)) == template.format("[redacted]")


@given(st.text(st.characters(min_codepoint=33, max_codepoint=126), max_size=12))
def test_nothing_of_a_value_is_left(middle):
    assert mask_secrets(f"DB_PASS=q{middle}7 ./run") == "DB_PASS=[redacted] ./run"


@pytest.mark.parametrize(
    "text",
    [
        "tests_passed=12 max_tokens=100 pass=3 pass_rate=0.93 bypass=cache MAX_TOKENS=4096",
        "--- PASS: TestLogin2 (0.01s)",
        "PASSWORD_FILE=/run/secrets/db TOKEN_URL=https://example.com/t PASSWORD_MIN_LENGTH=12",
        "PWD=/home/me SSH_AUTH_SOCK=/tmp/agent author=me1 primary_key=id1",
        "docker login --password-stdin --token $TOKEN",
        "token: ${{ secrets.TOKEN }}",
        "  password: string;",
        "login(user, password=password, api_key=os.environ['KEY'])",
        "API_KEY = os.getenv('API_KEY')",
        "sorted(rows, key=len2)",
        "if password == other2:",
        "DB_PASSWORD= make",
        '"credentials": {',
        "the first pass: 3 files",
        "- Integration tests pass: `make check-all`",
        'these must pass: "test_login2" and test_cart.py',
    ],
)
def test_ordinary_names_and_values_stay(text):
    assert mask_secrets(text) == text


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
