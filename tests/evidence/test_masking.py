import csv
import json
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted import BEGIN, END, KEY_LINES, PASSWORD, PRIVATE_KEY, RANDOM, TOKEN, drawn

from citevault.evidence.secrets import REMOVED, mask

# In each text, § stands for the secret.
OF_A_PASSWORD = [
    "The wifi password is §, and the door is open.",
    "The password for the guest network is §.[^1] Ask at the desk.",
    "I changed the admin password to § yesterday.",
    "The password is\n§ since May.",
    "The\u00a0password\u00a0is\u00a0§\u00a0today.",
    "- **Password:** §",
    "**Password**: `§`",
    "Password (staging): §",
    "Password:\n\n§\n",
    "user: ana / pw: §",
    "Log in with password § and wait.",
    "export DB_PASS=§",
    "db:\n  password: §  # rotate it\n  port: 5432",
    "password: |\n  §\nport: 1",
    "- name: DB_PASSWORD\n  value: §",
    "[db]\npasswd = §\n",
    'connect(user="ana", password="§", port=5)',
    'password: str = "§"',
    "os.environ['API_KEY'] = '§'",
    "define('DB_PASSWORD', '§');",
    "const clientSecret = `§`;",
    "<password>§</password>",
    '<add key="DbPassword" value="§"/>',
    "Server=db;User Id=sa;Password=§;Encrypt=true",
    "postgres://app:§@db.example.org/main",
    "https://example.org/?user=a&password=§&page=2",
    "curl -s -u ana:§ https://example.org",
    "mysql -u root -p§ shop",
    "tool --password § --verbose",
    "CREATE USER a IDENTIFIED BY '§';",
    "machine example.org login ana password §",
    "| Site | Password | Note |\n|---|---|---|\n| Bank | § | old |\n",
    "| User | ana |\n|---|---|\n| Password | § |\n",
    'name,note,password\nBank,"a, b\nc",§\n',
    "name\tPassword\nBank\t§\n",
    '{"text": "Try this:\\npassword=§\\nand tell me"}',
    '{"text": "It is {\\"password\\": \\"§\\"}"}',
    "kind: Secret\nstringData:\n  anything: §\ntype: Opaque\n",
    "The password is §. Type § at the prompt.",
]
IN_NOTES = [
    "password:: §",
    "- **Wifi password**:: §\nroom:: 12",
    "The router [password:: §] is in the hall, as is the switch (pw:: §).",
    "password::§\n",
    "- password :: §\n",
    "## Admin password\n\n§\n",
    "## Admin password\r\n\r\n`§`\r\n\r\nAsk Ana first.",
    "### Password for the router\n- §\n",
    "Admin password\n--------------\n\n```\n§\n```\n",
    "**Admin password**\n§",
    "> [!note] Wifi password\n> §\n",
    "I changed the Router password to § yesterday.",
    "We set the password for the guest network to § on Monday.",
    "Ana reset the password from § to something longer.",
    "The password was updated to § in May.",
]
IN_LISTS = [
    "## Passwords\n\n§\n",
    "## Passwords\r\n\r\nKeep these safe.\r\n\r\n- **Router:** `§`\r\n",
    "## Passwords and logins\n### Office\n1. Router - § (since May)\n## Rooms\n- Lab: room12b",
    "Passwords\n---------\nuser: ana1990x\nmail: ana@example.org\nrouter = §\n",
    "## Passwords\n\n| Where | Value |\n|---|---|\n| server01 | § |\n",
    "API keys:\n- Maps: ask Ana\n- Billing: §\n\nThe host is\n\n- server01x\n",
    "**Access tokens:**\n\n```\nbilling=§\n```\n",
    "API keys: §",
    "The passwords are §.",
    'API_KEYS = ["§"]',
    "| Site | Passwords |\n|---|---|\n| Bank | § |\n",
]
OF_A_KEY = [
    "aws_secret_access_key = §",
    "SECRET_KEY_BASE=§",
    "STRIPE_KEY=§",
    "X-Api-Key: §",
    "Post to https://chat.example.org/api/webhooks/1234/§ daily.",
    "Authorization: Bearer §",
    '{"auth": "§"}',
    "Here is the token that Ana made last week: §. Keep it.",
    "//registry.example.org/:_authToken=§",
]
KEYS = [
    TOKEN,
    "AK" + "IA" + drawn("aws", 16).upper(),
    "sk-" + "ant-api03-" + drawn("a", 40) + "-" + drawn("b", 20),
    "sk_" + "live_" + drawn("stripe", 24),
    "xo" + "xb-1234567890-" + drawn("slack", 24),
    "AI" + "za" + drawn("google", 35),
    "S" + "G." + drawn("a", 22) + "." + drawn("b", 43),
    "ey" + "J" + ".".join(drawn(part, 30) for part in "abc"),
    "123456789:" + "AA" + drawn("telegram", 33),
]
PLANTED = [
    *((text, PASSWORD) for text in OF_A_PASSWORD),
    *((text, RANDOM) for text in OF_A_KEY),
    *(("Deploy with (§), then rest.", key) for key in KEYS),
    ('{"text": "Use\\n§\\nnow"}', TOKEN),
    ("The wifi password is §.", "sunflower"),
    ("The wifi password is § for guests.", "blue-tiger-lamp"),
    ("Passphrase: §\n", "correct horse battery staple"),
    ('password = "§"', "hush hush"),
    ("POSTGRES_PASSWORD=§", "walrus"),
    ("site,password\nBank,§\n", "walrus"),
    ("password: §", "supersecret"),
    ("The alarm PIN is §.", "482913"),
    ("amqp://app:§@broker/", "p@ss7word"),
    *((text, "Hx7kqWm09z") for text in IN_NOTES),
    ("password:: §\n", "sunflower"),
    ("The guests [password:: §] get it at the desk.", "sunflower"),
    ("## Wifi password\n\n§\n", "sunflower"),
    ("## API key\n\n§\n", RANDOM),
    *((text, "Hx7kqWm09z") for text in IN_LISTS),
    ("## Passwords\n\n§\n", "sunflower"),
    ("## Passwords\n\n- Wifi: §\n- Rotation: quarterly\n", "sunflower"),
    ("## PINs\n\n- Alarm: §\n", "4829"),
    ("## Credentials\n\n- Wifi: §\n", "Hx7kqWm09z"),
    ("We reset the alarm PIN to § last week.", "482913"),
]
HARMLESS = [
    "Passwords are secrets. Store passwords bcrypt12-hashed. MAX_TOKENS=128000, tokens: 4096",
    "## Passwords\n\n- Use a manager\n- Manager: Bitwarden\n- Length: 16\n- Since: 2024\n",
    "## Keys\n\n- Ctrl+Shift+F12\n- Save: Ctrl+S\n\nsecrets:\n  - name: tls-cert-2024\n",
    "The password is required. The password is stored elsewhere. The token is valid for 24h.",
    "The password is 12 characters long, and the API key is in 1Password.",
    "The key is base64-encoded. The secret is SHA-256.",
    "Password: see the safe in the office",
    "password:: see the safe\nuse crate::password::Argon2Hasher;\npassword :: Maybe Text",
    "## Password manager\n\nKeePassXC2\n\n## Reset your password\n\n![[reset-01.png]]\n",
    "## Password\n\nRequired\n\n## Token\n\n#todo2031\n\n## Password\n\nAsk for it at desk12.",
    "The password to server01 is kept in the safe. Set the password to expire after 90 days.",
    "password: ${DB_PASSWORD}\ntoken: $TOKEN\napi_key: <your key>\nsecret: '{{ vault.x }}'",
    "API_KEY=your-api-key-here\nPASSWORD=********\npassword_file=/run/secrets/db1",
    "def log_in(user: str, password: str) -> None:\n    password = typed\n",
    "connect(password=password, token=args.token)\ntoken = tokens.create(name)",
    "password = os.environ['PW']\nself.password = hashed_password",
    'fields = ["username", "password", "email"]',
    '{"password": "Enter your password", "max_tokens": 4096, "key": "wind_limit_2"}',
    "secretName: tls-cert-2024\nsecret: my-tls-secret\nkey: node.example.org/zone",
    "postgres://user:password@host/db and https://example.org:8080/a@b",
    f"A key file begins with {BEGIN} and ends with {END}.\n\nNotes\n",
    f"public_key: {RANDOM}\ncommit 3f786850e387550fdab836ed7e6dc881de23001b",
    "| Method | Password |\n|---|---|\n| SSO | Optional |\n| Local | Ask your admin |\n",
    "Give a name, password, and address\nto the clerk, quickly, and leave\n",
    "The sk-learn-compatible-estimator-interface, and a bypass: highway66north",
]


@pytest.mark.parametrize(("text", "secret"), PLANTED, ids=range(len(PLANTED)))
def test_a_credential_is_masked_and_nothing_around_it(text, secret):
    masked = mask(text.replace("§", secret))
    assert masked.text == text.replace("§", REMOVED)
    assert masked.lines[0] == text[: text.index("§")].count("\n") + 1
    assert mask(masked.text).lines == ()


@pytest.mark.parametrize(
    "text",
    ["Passwords: §, § (guests) and §.", "API keys:\n- §\n- §\n- §", 'tokens=["§", "§", "§"]'],
)
def test_every_credential_of_several_is_masked(text):
    several = text.replace("§", "{}").format("Hx7kqWm09z", "b4Tz81pQww", "k2Lm77vRtq")
    assert mask(several).text == text.replace("§", REMOVED)


@pytest.mark.parametrize("text", HARMLESS)
def test_talk_of_credentials_is_left_alone(text):
    assert mask(text).text == text


@pytest.mark.parametrize(
    "key",
    [
        PRIVATE_KEY,
        PRIVATE_KEY.replace("\n", "\r\n"),
        PRIVATE_KEY.replace("\n", "\n> "),
        PRIVATE_KEY.replace("\n", "\n+    "),
        PRIVATE_KEY.replace("\n", " "),
        PRIVATE_KEY.replace("\n", '\\n" +\n  "'),
        PRIVATE_KEY.replace("\n", "\nProc-Type: 4,ENCRYPTED\n\n", 1),
        json.dumps(PRIVATE_KEY),
        "\n".join([BEGIN, *KEY_LINES]),
        "\n".join([*KEY_LINES, END]),
    ],
    ids=range(10),
)
def test_a_private_key_goes_however_it_is_written_and_the_text_after_it_stays(key):
    text = f"Our key:\n{key}\n\nThe dome closes at dawn.\n"
    masked = mask(text).text
    assert not any(line in masked for line in [*KEY_LINES, "c2hvcnQ"])
    assert masked.count("\n") == text.count("\n")
    assert masked.endswith("\n\nThe dome closes at dawn.\n")


def test_masked_data_still_parses():
    data = {"password": 48291377, "a": {"api_key": f'x"{RANDOM}'}, "pem": PRIVATE_KEY, "port": 5}
    masked = json.loads(mask(json.dumps(data)).text)
    assert (masked["password"], masked["a"], masked["port"]) == (REMOVED, {"api_key": REMOVED}, 5)
    assert tomllib.loads(mask(f"password = '{PASSWORD}'\nport = 5").text)["port"] == 5
    rows = mask(f'site,password,note\nBank,"a,{PASSWORD}",old\n').text.splitlines()
    assert list(csv.reader(rows))[1] == ["Bank", REMOVED, "old"]


PIECES = ["password", "token", "API_KEY", " is ", ": ", "=", '"', ",", "|", "\n", "\r", " ", "\\n"]
PIECES += ["|---|---|\n", "walrus", "é", PASSWORD, TOKEN, RANDOM, BEGIN, END, "://a:", "@"]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_masking_keeps_the_lines_and_is_done_in_one_go(text):
    masked = mask(text).text
    assert [c for c in masked if c in "\r\n"] == [c for c in text if c in "\r\n"]
    assert mask(masked).text == masked
