"""Starts `serve` with the frozen file of users, makes some requests, and prints each answer as a line of JSON.

    python3 call.py --json REQUEST...

A request is `METHOD PATH [REVISION [BODY]]`. A body that begins with `@` names a file, and `-` is no revision.
"""

import json, os, re, subprocess, sys, urllib.error, urllib.request
from pathlib import Path


def call(base: str, method: str, path: str, revision: str = "-", body: str = "") -> str:
    headers = {"Authorization": f"Bearer {Path('secret.txt').read_text().strip()}"}
    if revision != "-":
        headers["If-Match"] = f'"{revision}"'
    if body.startswith(("{", "[")):
        headers["Content-Type"] = "application/json-patch+json" if method == "PATCH" else "application/json"
    data = Path(body[1:]).read_bytes() if body.startswith("@") else body.encode()
    try:
        answer = urllib.request.urlopen(urllib.request.Request(base + path, data or None, headers, method=method))
    except urllib.error.HTTPError as error:
        answer = error
    text = answer.read().decode() if "json" in answer.headers.get("Content-Type", "") else "null"
    return f'{{"status":{answer.status},"etag":{json.dumps(answer.headers["ETag"])},"body":{text.replace(chr(10), "")}}}'


def main() -> None:
    command = [os.environ["XTASK"], "serve", "--listen", "127.0.0.1:0", "--users", "users.json"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    try:
        base = re.search(r"http://[0-9.:]+", server.stdout.readline())[0]
        for request in sys.argv[2:]:
            print(call(base, *request.split(" ", 3)))
    finally:
        server.terminate()
        server.wait()


main()
