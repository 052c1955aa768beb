"""What the apps add to the library, how soon grey text shows, and how the server bears load.

python benchmarks/apps.py overhead [--keys 2000]
python benchmarks/apps.py browser [--keys 1000]
python benchmarks/apps.py load [--people 20] [--seconds 600]

Each types the made-up sample mail, or the message JSONL given as --mail, into servers that it
starts itself on loopback with an empty profile.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import datetime
from http.client import HTTPConnection, HTTPException
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qs, urlsplit

import click
import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from compose_tf import Composer
from compose_tf.mail.message import Message
from compose_tf.mail.selection import Selection
from compose_tf.mail.sources import read_mail
from compose_tf.mail.tally import Tally

SAMPLE = Path(__file__).parents[1] / "data" / "sample-emails.csv"
KEYS_A_SECOND = 8

# From a key's own time stamp to the grey text being in the page, and to the frame that draws it.
STOPWATCH = """() => {
  window.timings = [];
  const grey = document.querySelector("#body + .mirror .grey");
  let key;
  addEventListener("keydown", (e) => (key = { at: e.timeStamp, had: grey.textContent }), true);
  new MutationObserver(() => {
    if (!key || !grey.textContent) return;
    const { at, had } = key, placed = performance.now() - at;
    const asked = had.slice(1) !== grey.textContent;
    key = null;
    requestAnimationFrame(() => timings.push([asked, placed, performance.now() - at]));
  }).observe(grey, { childList: true });
}"""

Ask = Callable[[Message, str], object]


class Settings(NamedTuple):
    model: str
    messages: list[Message]


@click.group(help=__doc__)
@click.option("--model", default="transformer", show_default=True)
@click.option("--mail", type=click.Path(exists=True, path_type=Path), default=SAMPLE)
@click.pass_context
def main(context: click.Context, model: str, mail: Path) -> None:
    os.environ["COMPOSE_TF_HOME"] = context.with_resource(tempfile.TemporaryDirectory())
    messages = read_mail([mail], Selection(every_sender=True), Tally())
    context.obj = Settings(model, list(islice(messages, 2000)))


@main.command()
@click.option("--keys", default=2000, show_default=True)
@click.pass_obj
def overhead(settings: Settings, keys: int) -> None:
    """The same keys through the library, HTTP and LSP, in turns so that noise hits all three."""
    composer = Composer.load(settings.model)

    def ask_library(message: Message, draft: str) -> object:
        return composer.suggest(draft, **context_of(message), date=datetime.now())

    with web_server(settings.model) as (address, _), language_server(settings.model) as ask_lsp:
        ways = {"library": ask_library, "HTTP": http_client(address), "LSP": ask_lsp}
        presses = islice(typing(settings.messages), keys)
        times = np.array([[timed(ask, *press) for ask in ways.values()] for press in presses])
    for name, column in zip(ways, times.T, strict=True):
        added = np.median(column) - np.median(times[:, 0])
        print(f"{name:8} {percentiles(column)}  adds {added:.2f} ms at p50")


@main.command()
@click.option("--keys", default=1000, show_default=True)
@click.pass_obj
def browser(settings: Settings, keys: int) -> None:
    """From key press to grey text in Chromium, typing at a person's pace."""
    with web_server(settings.model) as (address, _), sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(address)
        page.click("#reply summary")
        page.evaluate(STOPWATCH)
        for message, draft in islice(typing(settings.messages), keys):
            if draft:
                page.keyboard.type(draft[-1])
            else:
                for field, text in {**context_of(message), "body": ""}.items():
                    page.fill(f"#{field}", text)
            time.sleep(1 / KEYS_A_SECOND)
        asked, placed, drawn = np.array(page.evaluate("timings")).T
    for name, rows in (("from the server", asked == 1), ("typed through", asked == 0)):
        print(f"{name}: {rows.sum()} suggestions")
        if rows.any():
            print(f"  in the page  {percentiles(placed[rows])}")
            print(f"  next frame   {percentiles(drawn[rows])}")


@main.command()
@click.option("--people", default=20, show_default=True)
@click.option("--seconds", default=600, show_default=True)
@click.pass_obj
def load(settings: Settings, people: int, seconds: int) -> None:
    """Everyone asks at every key. A key's time runs from when it was due, so queues count."""

    def write(person: int) -> list[float]:
        ask, times = http_client(address), []
        presses = typing(settings.messages[person::people] or settings.messages)
        moments = np.random.default_rng(person).random(seconds * KEYS_A_SECOND)
        for key, moment in enumerate(moments):
            due = start + (key + moment) / KEYS_A_SECOND
            time.sleep(max(0, due - time.perf_counter()))
            try:
                ask(*next(presses))
                times.append((time.perf_counter() - due) * 1000)
            except (OSError, HTTPException):
                times.append(np.nan)
        return times

    with web_server(settings.model) as (address, server), ThreadPoolExecutor(people) as pool:
        start, idle = time.perf_counter(), sum(server.cpu_times()[:2])
        results, memory = pool.map(write, range(people)), []
        for _ in range(10):
            time.sleep(seconds / 10)
            memory.append(server.memory_info().rss >> 20)
        times = np.concatenate(list(results))
        busy = (sum(server.cpu_times()[:2]) - idle) * 1000 / len(times)
    print(f"{len(times)} requests, {np.isnan(times).sum()} errors, {busy:.1f} ms of CPU each")
    print(percentiles(times))
    print("MB at each tenth of the run:", *memory)


def typing(messages: list[Message]) -> Iterator[tuple[Message, str]]:
    """Each message and its draft at each key, from the empty one on, without end."""
    for message in cycle(messages):
        for end in range(len(message.body) + 1):
            yield message, message.body[:end]


def context_of(message: Message) -> dict[str, str]:
    return {name: getattr(message, name) for name in ("sender", "to", "subject", "previous")}


def timed(ask: Ask, message: Message, draft: str) -> float:
    start = time.perf_counter()
    ask(message, draft)
    return (time.perf_counter() - start) * 1000


def percentiles(milliseconds: np.ndarray) -> str:
    return "  ".join(f"p{p} {np.nanpercentile(milliseconds, p):6.2f} ms" for p in (50, 90, 99))


@contextmanager
def running(*arguments: str) -> Iterator[Any]:
    command = [sys.executable, "-m", "compose_tf", *arguments]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def web_server(model: str) -> Iterator[tuple[str, psutil.Process]]:
    with running("serve", "--port", "0", "--model", model) as process:
        yield process.stdout.readline().decode().split()[-1], psutil.Process(process.pid)


def http_client(address: str) -> Ask:
    url = urlsplit(address)
    connection = HTTPConnection(url.netloc, timeout=30)
    headers = {"Authorization": f"Bearer {parse_qs(url.query)['token'][0]}"}

    def ask(message: Message, draft: str) -> object:
        question = {"draft": draft, **context_of(message), "quotes": True}  # as the page asks
        connection.request("POST", "/v1/suggest", json.dumps(question).encode(), headers)
        response = connection.getresponse()
        answer = json.load(response)
        if response.status != 200:
            raise HTTPException(answer["error"])
        return answer

    return ask


@contextmanager
def language_server(model: str) -> Iterator[Ask]:
    """A bare client, so that what is timed is the server and not a client library."""

    def send(method: str, params: dict[str, Any], **request: int) -> object:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **request})
        process.stdin.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
        process.stdin.flush()
        if not request:
            return None
        length, *_ = iter(process.stdout.readline, b"\r\n")
        return json.loads(process.stdout.read(int(length.split()[1])))["result"]

    def ask(message: Message, draft: str) -> object:
        top = f"From: {message.sender}\nTo: {message.to}\nSubject: {message.subject}\n\n{draft}"
        text = top + "\n" + "".join(f"\n> {line}" for line in message.previous.splitlines())
        send("textDocument/didChange", {"textDocument": file, "contentChanges": [{"text": text}]})
        caret = {"line": top.count("\n"), "character": len(top.rpartition("\n")[2])}
        params = {"textDocument": file, "position": caret, "context": {"triggerKind": 2}}
        return send("textDocument/inlineCompletion", params, id=2)

    file = {"uri": "file:///draft.eml", "version": 1}
    with running("lsp", "--model", model) as process:
        send("initialize", {"capabilities": {"general": {"positionEncodings": ["utf-32"]}}}, id=1)
        send("textDocument/didOpen", {"textDocument": {**file, "languageId": "mail", "text": ""}})
        yield ask


if __name__ == "__main__":
    main()
