"""The peer Meilisearch, which only answers the search box."""

import json
import socket
import subprocess
import time
import urllib.request
from pathlib import Path
from typing import Any

from dataset import Dataset
from peers import Peer, Row, drive
from workloads import TYPED

INDEX = "/indexes/products"
# What sku_store searches by default.
SEARCHED = ["name", "brand", "category", "skus.sku_id", "skus.attrs"]
CARD = ["id", "name", "image", "price", "in_stock"]
# A server on loopback is not behind a proxy.
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def search(typed: str) -> str:
    request = {"q": typed, "limit": 20, "attributesToRetrieve": CARD,
               "matchingStrategy": "all"}
    return f"{INDEX}/search {json.dumps(request)}"


class Meilisearch(Peer):
    def __init__(self, name: str, program: str, directory: Path) -> None:
        super().__init__(name, {work: search(typed) for work, typed in TYPED.items()})
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            address = f"127.0.0.1:{probe.getsockname()[1]}"
        directory.mkdir()
        self.uri = f"http://{address}"
        self.server = subprocess.Popen(
            [program, "--no-analytics", f"--http-addr={address}", "--log-level=OFF",
             "--http-payload-size-limit=2GB"],
            cwd=directory, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
            text=True,
        )
        self.pid = self.server.pid
        while self.server.poll() is None:
            try:
                self.version = "Meilisearch " + self.call("/version")["pkgVersion"]
                return
            except OSError:
                time.sleep(0.1)
        raise SystemExit("meilisearch did not start")

    def call(self, path: str, method: str = "GET", body: bytes | None = None,
             kind: str = "json") -> Any:
        headers = {"Content-Type": f"application/{kind}"}
        request = urllib.request.Request(self.uri + path, body, headers, method=method)
        with OPENER.open(request) as response:
            return json.load(response)

    def wait_for(self, task: Any) -> None:
        path = f"/tasks/{task['taskUid']}"
        while (task := self.call(path))["status"] in ("enqueued", "processing"):
            time.sleep(0.1)
        if task["status"] != "succeeded":
            raise SystemExit(f"meilisearch failed: {task['error']}")

    def stop(self) -> None:
        self.server.kill()
        self.server.wait()

    def prepare(self, data: Dataset) -> Path:
        self.call(INDEX, "DELETE")
        settings = json.dumps({"searchableAttributes": SEARCHED}).encode()
        self.wait_for(self.call(f"{INDEX}/settings", "PATCH", settings))
        return data.cards()

    def load(self, file: Path, part_bytes: int) -> None:
        path = f"{INDEX}/documents?primaryKey=id"
        with open(file, "rb") as lines:
            while part := lines.readlines(part_bytes):
                self.wait_for(self.call(path, "POST", b"".join(part), "x-ndjson"))

    def feed_text(self, counts: dict[str, int]) -> str:
        raise NotImplementedError("Meilisearch keeps no stock")

    def settle(self) -> None:
        """A load has waited for its tasks."""

    def disk_bytes(self) -> int:
        return int(self.call("/stats")["databaseSize"])

    def answer(self, work: str, *params: str) -> list[Row]:
        hits = json.loads(drive("ask", self.uri, self.work[work]))["hits"]
        return [(hit["id"], hit["price"]) for hit in hits]
