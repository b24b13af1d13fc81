"""Pipes the partitions of a corpus through umekomi's commands. `umekomi spark` submits it, and plans the commands."""
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from pyspark import SparkContext, StorageLevel

job = json.loads(sys.argv[1])
folder = Path(job["folder"])


def run(command, chunks, files={}):
    """The command's output. An argument that names one of `files` becomes the path of its bytes."""
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as given:
        for name, content in files.items():
            Path(scratch, name).write_bytes(content)
        given.writelines(chunks)
        given.seek(0)
        try:
            done = subprocess.run([str(Path(scratch, arg)) if arg in files else arg for arg in command], stdin=given, capture_output=True)
        except FileNotFoundError:
            raise RuntimeError(f"<<An executor has no {command[0]}. Install Node and umekomi on each, and give --executor-command.>>")
    if done.returncode != 0:
        raise RuntimeError(f"<<`umekomi {next(arg for arg in command if arg in ('count', 'train', 'merge'))}` failed: {done.stderr.decode(errors='replace').strip()[-1000:]}>>")
    return done.stdout


def on_shards(arguments, files={}):
    """Runs a command on all shards at once, and then yields their outputs one at a time."""
    command, shared = job["executor"] + arguments, context.broadcast(files)
    outputs = shards.mapPartitions(lambda lines: [run(command, (line + b"\n" for line in lines), shared.value)])
    outputs.persist(StorageLevel.DISK_ONLY).count()
    yield from outputs.toLocalIterator()
    outputs.unpersist()
    shared.destroy()


context = SparkContext(appName="umekomi")
try:
    lines = context.textFile(job["input"], job["shards"], use_unicode=False)
    shards = lines.repartition(job["shards"]).persist(StorageLevel.DISK_ONLY)
    plan = json.loads(subprocess.run(job["plan"], input=b"\n".join(line[:2000] for line in lines.take(500)), stdout=subprocess.PIPE, check=True).stdout)
    files = {"VOCABULARY": run(job["driver"] + plan["combine"], on_shards(plan["count"]))}
    if not files["VOCABULARY"]:
        raise RuntimeError(f"<<No word of {job['input']} reaches --min-count.>>")
    for number, commands in enumerate(plan["rounds"], 1):
        print(f"umekomi: Round {number} of {len(plan['rounds'])}.", flush=True)
        for shard, output in enumerate(on_shards(commands["train"], files), 1):
            (folder / f"shard-{shard}").write_bytes(output)
        parts = [str(folder / f"shard-{shard + 1}") for shard in range(job["shards"])]
        run(job["driver"] + commands["merge"] + [*parts, "-o", str(folder / "merged.safetensors")], [], files)
        files["START"] = (folder / "merged.safetensors").read_bytes()
except Exception as error:
    # Spark wraps a task's error in its stack traces.
    own = re.findall(r"(?:^|RuntimeError: )<<(.*?)>>$", str(error), re.S | re.M) or re.findall(r"Input path does not exist.*", str(error))
    if own:
        (folder / "failure").write_text(own[0].replace("error: ", "", 1))
    raise
finally:
    context.stop()
