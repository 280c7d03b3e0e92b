import subprocess
import sys

SETTINGS = """
[encoders]
download = false
folder = "no-models"
[server]
requests_per_minute = 1000000
"""


def test_generated_requests_meet_no_server_error_and_get_what_is_described(served, tmp_path):
    token = served.enrol("fuzzer", operator=True).token
    run = subprocess.run(
        [
            sys.executable,
            "-m",
            "schemathesis.cli",
            "run",
            f"{served.url}/openapi.json",
            "--header",
            f"Authorization: Bearer {token}",
            "--seed",
            "1",
            "--max-examples",
            "12",
            "--checks",
            "not_a_server_error,response_schema_conformance",
            "--phases",
            "fuzzing",
            "--generation-database",
            "none",
            "--no-shrink",
        ],
        capture_output=True,
        encoding="utf-8",
    )
    assert run.returncode == 0, run.stdout[-6000:]
    assert served.log.count('"principal": "fuzzer"') > 300
