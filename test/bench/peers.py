"""The databases under test.  Each has its own throwaway server."""

import itertools
import json
import os
import socket
import subprocess
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

import statements_mongo
import statements_sql
from dataset import Dataset
from generate_products import vocabulary_sql
from workloads import TYPED

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
DRIVER = ROOT / "build" / "bench" / "driver"
Row = tuple[str | float, ...]


def drive(*arguments: object) -> str:
    command = [str(argument) for argument in (DRIVER, *arguments)]
    return subprocess.check_output(command, text=True)


def listing_rows(page: Any) -> list[Row]:
    """What sku_store.listing() answered, as the rows that the other peers give."""
    rows: list[Row] = [(each["id"], each["price"]) for each in page["products"]]
    if page.get("facets"):
        price = page["price"]
        rows += [("total", page["total"]), ("min", price["min"]), ("max", price["max"])]
        values = itertools.chain(*page["facets"].values())
        counts = [
            *((each["value"], each) for each in values),
            *((f"bucket {n}", each) for n, each in enumerate(price["buckets"], 1)),
        ]
        rows += [(name, each["products"]) for name, each in counts if each["products"]]
    return rows


class Peer(ABC):
    uri: str
    pid: int
    version: str
    server: subprocess.Popen[str]

    def __init__(self, name: str, work: dict[str, str]) -> None:
        self.name = name
        self.work = work
        self.units_sold = 0

    @abstractmethod
    def stop(self) -> None:
        """Stop the server."""

    @abstractmethod
    def prepare(self, data: Dataset) -> Path:
        """Make an empty database, and name the file to load."""

    @abstractmethod
    def load(self, file: Path, part_bytes: int) -> None:
        """Store and index the products, durably."""

    @abstractmethod
    def feed_text(self, counts: dict[str, int]) -> str:
        """The lines that the statement "feed" takes for these SKUs' counts."""

    @abstractmethod
    def settle(self) -> None:
        """Finish the background work that a load leaves."""

    @abstractmethod
    def disk_bytes(self) -> int:
        """The size of the products and their indexes."""

    @abstractmethod
    def answer(self, work: str, *params: str) -> list[Row]:
        """The statement's rows without their documents, alike for all peers."""

    def begin_shipping(self) -> None:
        """The orders so far have left the shelf; later ones wait to be shipped."""

    def keep_only(self, *work: str) -> None:
        self.work = {name: self.work[name] for name in (*work, "stock")}

    def private_bytes(self) -> int:
        """Memory of the server's processes, without PostgreSQL's shared buffers."""
        total = 0
        children = Path(f"/proc/{self.pid}/task/{self.pid}/children")
        with suppress(OSError):
            for pid in (self.pid, *children.read_text().split()):
                with suppress(OSError, IndexError):
                    status = Path(f"/proc/{pid}/status").read_text()
                    total += 1024 * int(status.split("RssAnon:")[1].split()[0])
        return total


class Postgres(Peer):
    """A hand-written peer, set up by the SQL file of its name."""

    sources = ROOT

    def __init__(self, name: str, work: dict[str, str], memory_mb: int) -> None:
        super().__init__(name, work)
        settings = f"""
            fsync = on
            shared_buffers = {memory_mb}MB
            maintenance_work_mem = 256MB
            work_mem = 32MB
            max_wal_size = 16GB
            checkpoint_timeout = 30min
            wal_keep_size = 1GB
            random_page_cost = 1.1
            jit = off
            {os.environ.get("SKU_STORE_SETTINGS", "")}"""
        # The server lives until its standard input is closed.
        script = 'echo "$PGHOST"; command -v psql; cat'
        self.server = subprocess.Popen(
            [self.sources / "scripts" / "with_server", "sh", "-c", script],
            env=os.environ | {"SKU_STORE_SETTINGS": settings},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        assert self.server.stdout
        host, self.psql = (self.server.stdout.readline().strip() for _ in range(2))
        if not host:
            raise SystemExit(f"the server for {name} did not start")
        self.uri = f"host={host} port=5432 user=postgres dbname=postgres"
        lock_file = Path(self.sql("SHOW data_directory"), "postmaster.pid")
        self.pid = int(lock_file.read_text().split()[0])
        self.version = "PostgreSQL " + self.sql("SHOW server_version").split()[0]
        self.sql("CREATE EXTENSION pg_walinspect SCHEMA pg_catalog")

    def psql_command(self, *arguments: str) -> list[str]:
        return [self.psql, "-XAtq", "-vON_ERROR_STOP=1", "-d", self.uri, *arguments]

    def sql(self, script: str) -> str:
        script = "SET client_min_messages = warning;" + script
        command = self.psql_command()
        return subprocess.check_output(command, input=script, text=True).strip()

    def stop(self) -> None:
        self.server.communicate()

    def prepare(self, data: Dataset) -> Path:
        self.sql("DROP SCHEMA public CASCADE; CREATE SCHEMA public; CHECKPOINT")
        return data.path("jsonl")

    def load(self, file: Path, part_bytes: int) -> None:
        command = self.psql_command("-1f", str(HERE / f"{self.name}.sql"))
        with open(file) as lines:
            subprocess.check_call(command, stdin=lines)

    def feed_text(self, counts: dict[str, int]) -> str:
        rows = [{"sku_id": sku, "on_hand": count} for sku, count in counts.items()]
        return json.dumps(rows) + "\n"

    def settle(self) -> None:
        self.sql("VACUUM ANALYZE; CHECKPOINT")

    def disk_bytes(self) -> int:
        return int(self.sql("""
            SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables
            WHERE relname IN ('products', 'skus')"""))

    def answer(self, work: str, *params: str) -> list[Row]:
        lines = drive("ask", self.uri, self.work[work], *params).splitlines()
        if lines and lines[0].startswith("{"):
            return listing_rows(json.loads(lines[0]))
        return [
            tuple(
                float(cell) if cell.replace(".", "").isdigit() else cell
                for cell in line.split("\t")
                if cell not in ("", "t", "f") and not cell.startswith("{")
            )
            for line in lines
        ]

    def write_counters(self) -> tuple[str, int, int]:
        """The end of the WAL, and the numbers of all updates and of HOT ones."""
        # A backend reports its counts as it exits.
        while self.sql("""
                SELECT count(*) FROM pg_stat_activity
                WHERE backend_type = 'client backend'""") != "1":
            time.sleep(0.05)
        position, updates, hot = self.sql("""
            SELECT pg_current_wal_flush_lsn(), sum(n_tup_upd), sum(n_tup_hot_upd)
            FROM pg_stat_user_tables
            WHERE relname IN ('products', 'skus')""").split("|")
        return position, int(updates), int(hot)

    def wal_bytes(self, start: str, end: str) -> int:
        """WAL between two positions, without full-page images."""
        return int(self.sql(
            f"SELECT sum(record_size) FROM pg_get_wal_stats('{start}', '{end}')"
        ))


class SkuStore(Postgres):
    """The peer "ledger", with that on, only writes."""

    def __init__(self, name: str, memory_mb: int) -> None:
        super().__init__(name, statements_sql.for_sku_store(), memory_mb)
        self.options: dict[str, object] = {}
        if name == "ledger":
            self.options["ledger"] = True
            self.keep_only("decrement", "order", "hold", "confirm", "ship", "feed")
        self.sql("CREATE EXTENSION sku_store;" + vocabulary_sql())

    def configure(self, **options: object) -> None:
        self.sql("SELECT sku_store.configure_catalog('products', "
                 f"{statements_sql.literal(options)})")

    def begin_shipping(self) -> None:
        self.configure(shipping="at_sale")
        self.configure(shipping="reported")

    def prepare(self, data: Dataset) -> Path:
        self.sql(f"""
            SELECT sku_store.drop_catalog(catalog)
            FROM to_regclass('products') AS catalog WHERE catalog IS NOT NULL;
            SELECT sku_store.create_catalog('products', {data.shape.skus or 20})""")
        self.configure(sort_fields=["created_at"], **self.options)
        self.sql("CHECKPOINT")
        return data.path("jsonl")

    def load(self, file: Path, part_bytes: int) -> None:
        # One call builds the indexes at its end.  For several, docs/files.md says how.
        in_parts = file.stat().st_size > part_bytes
        if in_parts:
            self.sql(r"""
                SELECT format('DROP INDEX %s', indexrelid::regclass) FROM pg_index
                WHERE indrelid = 'products'::regclass AND NOT indisprimary \gexec""")
        statement = "SELECT sku_store.import('products', $1)"
        drive("load", self.uri, statement, file, part_bytes)
        if in_parts:
            self.sql("SELECT sku_store.create_search_indexes('products')")


class Locations(SkuStore):
    """Each SKU's units are spread over three locations.  It only sells."""

    def __init__(self, name: str, memory_mb: int) -> None:
        super().__init__(name, memory_mb)
        self.keep_only("decrement", "order", "hold", "confirm", "ship")

    def settle(self) -> None:
        self.configure(locations=["depot", "store", "outlet"])
        self.sql("""
            SELECT count(*)
            FROM (SELECT jsonb_agg(jsonb_build_object(
                             'product_id', product_id, 'sku_id', sku_id,
                             'location', location, 'change', thirds * (stock / 3)))
                  FROM sku_store.stock_levels('products'),
                       (VALUES ('depot', -2), ('store', 1), ('outlet', 1))
                           AS transfer (location, thirds)
                  WHERE stock >= 3 GROUP BY product_id) AS product (lines),
                 sku_store.adjust_stock('products', lines);
            VACUUM FULL products""")
        super().settle()


class Upgraded(SkuStore):
    """With the options and the work of 1.1's benchmark, as an upgrade keeps them."""

    def __init__(self, name: str, memory_mb: int) -> None:
        super().__init__(name, memory_mb)
        self.options["text_fields"] = ["name", "brand"]
        for work in (*TYPED, "hold", "confirm", "ship"):
            del self.work[work]


class Release(Upgraded):
    """An earlier version from the git history."""

    def __init__(self, version: str, memory_mb: int) -> None:
        releases = (ROOT / "test" / "upgrade" / "releases").read_text().splitlines()
        commits = dict(line.split() for line in releases)
        if version not in commits:
            raise SystemExit(f"the releases are {', '.join(commits)}")
        self.sources = DRIVER.with_name(version)
        self.sources.mkdir(exist_ok=True)
        files = subprocess.check_output(["git", "archive", commits[version]], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=files, cwd=self.sources, check=True)
        super().__init__(version, memory_mb)

    def begin_shipping(self) -> None:
        pass


class Mongo(Peer):
    def __init__(self, name: str, program: str, directory: Path, memory_mb: int):
        super().__init__(name, statements_mongo.for_mongodb())
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        directory.mkdir()
        replicated = name == "mongodb"
        if not replicated:
            # Its reads are the replica set's, and orders need one.
            self.keep_only("decrement", "hot", "last", "feed")
        self.server = subprocess.Popen(
            [
                program,
                f"--dbpath={directory}",
                f"--logpath={directory}/log",
                "--bind_ip=127.0.0.1",
                f"--port={port}",
                f"--unixSocketPrefix={directory}",
                f"--wiredTigerCacheSizeGB={memory_mb / 1024}",
                "--slowms=100000",
                "--setParameter=diagnosticDataCollectionEnabled=false",
                *(["--replSet=bench"] if replicated else []),
            ],
            stdout=subprocess.DEVNULL,
            text=True,
        )
        self.pid = self.server.pid
        path = directory / f"mongodb-{port}.sock"
        self.uri = (
            f"mongodb://{quote(str(path), safe='')}/shop?directConnection=true"
            "&w=1&journal=true&serverSelectionTryOnce=false"
        )
        try:
            self.wait_until_ready(path, f"127.0.0.1:{port}" if replicated else None)
        except BaseException:
            self.stop()
            raise

    def wait_until_ready(self, path: Path, member: str | None) -> None:
        while not path.exists():
            if self.server.poll() is not None:
                raise SystemExit("mongod did not start")
            time.sleep(0.1)
        if member:
            config = {"_id": "bench", "members": [{"_id": 0, "host": member}]}
            self.command({"replSetInitiate": config}, "admin")
        while not self.command({"hello": 1})["isWritablePrimary"]:
            time.sleep(0.1)
        self.version = "MongoDB " + self.command({"buildInfo": 1})["version"]

    def command(self, command: dict[str, Any], database: str = "shop") -> Any:
        uri = self.uri.replace("/shop?", f"/{database}?")
        return json.loads(drive("ask", uri, statements_mongo.commands(command)))

    def stop(self) -> None:
        self.server.kill()
        self.server.wait()

    def prepare(self, data: Dataset) -> Path:
        self.command({"dropDatabase": 1})
        self.command({"createIndexes": "orders", "indexes": [statements_mongo.HOLDS]})
        return data.with_words()

    def load(self, file: Path, part_bytes: int) -> None:
        collection = json.dumps({"collection": "products"})
        drive("load", self.uri, collection, file, part_bytes)
        indexes = [
            {"name": "_".join(paths), "key": dict.fromkeys(paths, 1)}
            for paths in statements_mongo.INDEXES
        ]
        self.command({"createIndexes": "products", "indexes": indexes})

    def feed_text(self, counts: dict[str, int]) -> str:
        updates = (statements_mongo.count_update(*row) for row in counts.items())
        return "".join(json.dumps(update) + "\n" for update in updates)

    def settle(self) -> None:
        self.command({"fsync": 1}, "admin")

    def disk_bytes(self) -> int:
        return int(self.command({"collStats": "products"})["totalSize"])

    def answer(self, work: str, *params: str) -> list[Row]:
        reply = json.loads(drive("ask", self.uri, self.work[work], *params))
        documents = reply["cursor"]["firstBatch"] if "cursor" in reply else [reply]
        if work == "listing":
            documents = [each for part in documents[0].values() for each in part]
        return [
            tuple(each[key] for key in ("_id", "n") if each.get(key) is not None)
            for each in documents
        ]
