"""Pipes a corpus through umekomi's commands on Spark. `umekomi spark` submits it, and src/cluster plans the commands."""
import json
import re
import subprocess
import sys
import tempfile
from itertools import chain, groupby
from pathlib import Path

from pyspark import SparkContext, StorageLevel
from pyspark.sql import SparkSession, functions

job = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
folder = Path(job["folder"])
BLOCK_BYTES = 2**20
# umekomi tells records and archives by a file's first 200 bytes, and a stretch of plain text may start like either.
BLANK_START = b"\n" * 200


def fail(message):
    """Spark wraps an error in stack traces. The marks let it be found among them."""
    raise RuntimeError(f"<<{message}>>")


def run(command, chunks=(), files={}, names={}):
    """Yields the command's output in blocks. An argument that is a key of `files` becomes the path of its bytes.

    `names` has patterns for what a message may say of the input, each with what the user calls it.
    """
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as output:
        for name, content in files.items():
            Path(scratch, name).write_bytes(content)
        given.writelines(chunks)
        given.seek(0)
        arguments = [str(Path(scratch, arg)) if arg in files else arg for arg in command]
        try:
            done = subprocess.run(arguments, stdin=given, stdout=output, stderr=subprocess.PIPE)
        except FileNotFoundError:
            fail(f"An executor has no {command[0]}. Install Node and umekomi on each, and give --executor-command.")
        if done.returncode != 0:
            message = done.stderr.decode(errors="replace").strip()[-1000:].replace("error: ", "", 1)
            for pattern, name in names.items():
                message = re.sub(pattern, lambda _: name, message)
            if done.returncode < 0:
                message += f" It was ended by signal {-done.returncode}, as happens when a machine runs out of memory."
            step = next((arg for arg in command if arg in ("tokenize", "count", "train", "merge")), None)
            fail(f"`umekomi {step}` failed: {message.strip()}" if step else message)
        output.seek(0)
        yield from iter(lambda: output.read(BLOCK_BYTES), b"")


def plan(step, given):
    """Asks src/cluster/driver-step.ts."""
    answer = json.loads(b"".join(run(job["plan"] + [step, sys.argv[1]], [json.dumps(given).encode()])))
    for notice in answer["notices"]:
        tell(notice)
    return answer["result"]


def tell(notice):
    sys.stdout.buffer.write(f"umekomi: {notice}\n".encode())
    sys.stdout.flush()


def locate(name):
    path = context._jvm.org.apache.hadoop.fs.Path(name)
    return path.getFileSystem(context._jsc.hadoopConfiguration()), path


def find(pattern):
    """Yields the local paths that a pattern stands for, and each file below those of other file systems."""
    system, path = locate(pattern)
    roots = [system.getFileStatus(path)] if system.exists(path) else system.globStatus(path)
    if not roots:
        fail(f"{pattern} does not exist.")
    for root in roots:
        top = root.getPath()
        if top.toUri().getScheme() == "file":
            yield {"path": context._jvm.java.io.File(top.toUri()).getPath()}
            continue
        found = system.listFiles(top, True)
        while found.hasNext():
            status = found.next()
            name = status.getPath().toString()
            yield {"path": name, "id": name[len(top.toString()) :].lstrip("/"), "size": status.getLen()}


def with_head(number, file):
    """Copies the start of a file that only Hadoop can read, if the plan asks for it."""
    if not file.get("needsHead"):
        return file
    system, path = locate(file["path"])
    head, stream = folder / f"{number}-{path.getName()}", system.open(path)
    head.write_bytes(stream.readNBytes(BLOCK_BYTES))
    stream.close()
    return {**file, "head": str(head)}


def tokenize_copies(command, files):
    with tempfile.TemporaryDirectory() as scratch:
        names = {}
        for number, (name, content) in enumerate(files):
            copy = Path(scratch, f"{number:09}-{name.rsplit('/', 1)[-1]}")
            copy.write_bytes(content)
            names[re.escape(str(copy))] = name
        if names:
            yield from run(command + [scratch], names=names)


def tokenize_lines(command, rows):
    for name, group in groupby(rows, lambda row: row[0]):
        lines = chain([BLANK_START], (row[1] + b"\n" for row in group))
        yield from run(command, lines, names={r"standard input(, line [\d,]+,)?": name})


def read_tokens(reading):
    """The tokens of the corpus, as blocks of text."""
    command, parts = job["executor"] + reading["tokenize"], []
    if groups := reading["local"]:
        parts.append(context.parallelize(groups, len(groups)).flatMap(lambda paths: run(command + paths)))
    if paths := reading["copied"]:
        copies = context.binaryFiles(",".join(paths), job["shards"])
        parts.append(copies.mapPartitions(lambda files: tokenize_copies(command, files)))
    if paths := reading["split"]:
        # textFile would replace invalid bytes without a word.
        lines = SparkSession(context).read.text(paths)
        rows = lines.select(functions.input_file_name(), lines.value.cast("binary")).rdd
        parts.append(rows.mapPartitions(lambda rows: tokenize_lines(command, rows)))
    return context.union(parts)


def deal(turn, blocks):
    """Deals lines to the shards in turn. A line that is longer than a block is cut at a space."""
    count, rest = job["shards"], b""
    for block in chain(blocks, [b"\n"]):
        text, _, rest = (rest + block).rpartition(b"\n" if b"\n" in block else b" ")
        lines = text.split(b"\n")
        for first in range(min(count, len(lines))):
            yield (turn + first) % count, b"\n".join(lines[first::count]) + b"\n"
        turn += len(lines)


def on_shards(arguments, files={}):
    """Runs a command on all shards at once, and yields the blocks of its outputs, each with its shard's number."""
    command, shared = job["executor"] + arguments, context.broadcast(files)

    def run_shard(number, blocks):
        return ((number, block) for block in run(command, chain([BLANK_START], blocks), shared.value))

    outputs = shards.mapPartitionsWithIndex(run_shard)
    outputs.persist(StorageLevel.DISK_ONLY).count()
    yield from outputs.toLocalIterator(prefetchPartitions=True)
    outputs.unpersist()
    shared.destroy()


context = SparkContext(appName="umekomi")
try:
    files = plan("files", [file for pattern in job["input"] for file in find(pattern)])
    tokens = read_tokens(plan("reading", [with_head(number, file) for number, file in enumerate(files)]))
    dealt = tokens.mapPartitionsWithIndex(deal).partitionBy(job["shards"], lambda shard: shard)
    shards = dealt.values().persist(StorageLevel.DISK_ONLY)
    counts = (block for _, block in on_shards(job["count"]))
    files = {"VOCABULARY": b"".join(run(job["driver"] + job["combine"], chain([BLANK_START], counts)))}
    rounds = plan("rounds", sum(int(line.rpartition(b"\t")[2]) for line in files["VOCABULARY"].splitlines()))
    for number, commands in enumerate(rounds, 1):
        tell(f"Round {number} of {len(rounds)}.")
        parts = []
        for shard, blocks in groupby(on_shards(commands["train"], files), lambda pair: pair[0]):
            parts.append(str(folder / f"shard-{shard + 1}"))
            with open(parts[-1], "wb") as part:
                part.writelines(block for _, block in blocks)
        list(run(job["driver"] + commands["merge"] + [*parts, "-o", str(folder / "merged.safetensors")], files=files))
        files["START"] = (folder / "merged.safetensors").read_bytes()
except Exception as error:
    (folder / "failure").write_text(str(error), encoding="utf-8")
    raise
finally:
    context.stop()
