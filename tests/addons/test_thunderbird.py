"""The built add-on in a real Thunderbird: `xvfb-run -a pytest -m thunderbird tests/addons`."""

import email
import email.policy
import json
import os
import shutil
import socket
import subprocess
import time

import pytest

from compose_tf.apps.web.addon import build_xpi
from tests.apps.fakes import fake_app, serving

marionette = pytest.importorskip("marionette_driver")
Keys = marionette.keys.Keys

pytestmark = [
    pytest.mark.thunderbird,
    pytest.mark.skipif(not shutil.which("thunderbird"), reason="thunderbird is not on PATH"),
    pytest.mark.skipif("DISPLAY" not in os.environ, reason="no display; run it under xvfb-run"),
]

# One account that only has local folders, in a Thunderbird that calls nobody.
PREFERENCES = {
    "mail.accountmanager.accounts": "account1",
    "mail.accountmanager.defaultaccount": "account1",
    "mail.accountmanager.localfoldersserver": "server1",
    "mail.account.account1.server": "server1",
    "mail.account.account1.identities": "id1",
    "mail.server.server1.type": "none",
    "mail.server.server1.hostname": "Local Folders",
    "mail.server.server1.userName": "nobody",
    "mail.identity.id1.useremail": "sam@example.com",
    "mail.identity.id1.fullName": "Sam Lee",
    "mail.identity.id1.valid": True,
    "mail.identity.id1.reply_on_top": 1,
    "mail.identity.id1.htmlSigText": "Sam Lee, Example Ltd",
    "mail.identity.id1.draft_folder": "mailbox://nobody@Local%20Folders/Drafts",
    "mail.identity.id1.fcc": False,
    "mail.provider.suppress_dialog_on_startup": True,
    "mail.shell.checkDefaultClient": False,
    "mail.spotlight.firstRunDone": True,
    "mail.inappnotifications.enabled": False,
    "mailnews.start_page.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "network.dns.disabled": True,
}
RECEIVED = (
    "From - Mon Jan 07 09:00:00 2030\nFrom: Maya Rao <maya@example.com>\nTo: sam@example.com\n"
    "Subject: Budget\nMessage-ID: <1@example.com>\nDate: Mon, 7 Jan 2030 09:00:00 +0000\n\n"
    "The figures are in.\n\nMaya\n\n"
)
PRELUDE = """
const { MailServices } = ChromeUtils.importESModule("resource:///modules/MailServices.sys.mjs");
const root = MailServices.accounts.localFoldersServer.rootFolder;
const main = Services.wm.getMostRecentWindow("mail:3pane");
const compose = Services.wm.getMostRecentWindow("msgcompose");
const body = compose?.document.getElementById("messageEditor")?.contentDocument;
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(read, holds=bool, seconds=30):
    deadline = time.monotonic() + seconds
    while not holds(value := read()):
        assert time.monotonic() < deadline, f"still {value!r}"
        time.sleep(0.1)
    return value


class Thunderbird:
    def __init__(self, driver, folders):
        self.driver, self.folders = driver, folders
        self.main_window = driver.current_chrome_window_handle

    def run(self, script, *arguments):
        return self.driver.execute_script(PRELUDE + script, arguments, sandbox="system")

    def in_options(self, script):
        """Evaluate an expression in the options page, which lives in a process of its own."""
        return self.run(
            """
            const { browser } = main.document.getElementById("tabmail").currentTabInfo;
            if (!browser?.currentURI.spec.endsWith("options.html")) return null;
            const manager = browser.messageManager;
            const code = `let value = null;
              try { const { document, Event } = content; value = ${arguments[0]}; } catch {}
              sendAsyncMessage("test", value);`;
            return new Promise((resolve) => {
              manager.addMessageListener("test", ({ data }) => resolve(data));
              manager.loadFrameScript("data:," + encodeURIComponent(`{${code}}`), false);
            });
            """,
            script,
        )

    def verdict(self):
        return self.in_options("document.getElementById('status').textContent") or ""

    def set_address(self, address, expected):
        eventually(self.verdict)
        field = "document.getElementById('address')"
        self.in_options(f"{field}.value = {json.dumps(address)}")
        self.in_options(f"{field}.dispatchEvent(new Event('input'))")
        eventually(self.verdict, lambda verdict: expected in verdict)

    def reply(self, kind):
        self.run(
            """
            const folder = root.getChildNamed("Inbox");
            const [identity] = MailServices.accounts.allIdentities;
            const [message] = folder.messages;
            MailServices.compose.OpenComposeWindow(
              null, message, folder.getUriForMsg(message), Ci.nsIMsgCompType.Reply,
              Ci.nsIMsgCompFormat[arguments[0]], identity, null, null);
            """,
            kind,
        )
        eventually(lambda: self.run("return body?.adoptedStyleSheets.length"))
        self.driver.switch_to_window(self.driver.chrome_window_handles[-1])
        self.run("compose.focus(); body.defaultView.focus()")
        eventually(lambda: self.run("return body.hasFocus()"))

    def close_reply(self):
        self.driver.switch_to_window(self.main_window)
        self.run("compose?.close()")
        eventually(lambda: self.run("return !compose"))

    def type(self, text, holding=None):
        keys = self.driver.actions.sequence("key", "keyboard")
        if holding:
            keys.key_down(holding).send_keys(text).key_up(holding).perform()
        else:
            keys.send_keys(text).perform()

    def shows(self, text, where="::after"):
        content = f"body.defaultView.getComputedStyle(body.documentElement, '{where}').content"
        expected = '"{}"'.format(text.replace("\n", "\\a ")) if text else "none"
        eventually(lambda: self.run(f"return {content}"), expected.__eq__, 15)

    def store(self, command, folder):
        """Save or send the message, and return all of its parts as they reached the disk."""
        file = self.folders / folder
        start = file.stat().st_size if file.exists() else 0
        self.driver.switch_to_window(self.main_window, focus=False)  # sending closes the other
        self.run(f"compose.{command}()")
        raw = eventually(
            lambda: file.exists() and file.read_bytes()[start:], lambda b: b and b"figures" in b
        )
        eventually(
            lambda: self.run("return !compose?.gWindowLocked && !compose?.gSaveOperationInProgress")
        )
        message = email.message_from_bytes(raw, policy=email.policy.default)
        return "\n".join(part.get_content() for part in message.walk() if not part.is_multipart())


@pytest.fixture(scope="module")
def server():
    asked = []
    with serving(fake_app(asked)) as address:
        yield address, asked


@pytest.fixture(scope="module")
def application(tmp_path_factory):
    profile, port = tmp_path_factory.mktemp("thunderbird"), free_port()
    folders = profile / "Mail" / "Local Folders"
    folders.mkdir(parents=True)
    preferences = {**PREFERENCES, "marionette.port": port}
    preferences["mail.server.server1.directory"] = str(folders)
    (profile / "user.js").write_text(
        "".join(f'user_pref("{name}", {json.dumps(v)});\n' for name, v in preferences.items())
    )
    (profile / "compose-tf.xpi").write_bytes(build_xpi())
    command = ["thunderbird", "--marionette", "--remote-allow-system-access", "--no-remote"]
    environment = {**os.environ, "HOME": str(profile)}
    with subprocess.Popen([*command, "--profile", profile], env=environment) as process:
        try:
            driver = marionette.marionette.Marionette("127.0.0.1", port=port)
            driver.start_session(timeout=120)
            driver.set_context("chrome")
            thunderbird = Thunderbird(driver, folders)
            thunderbird.run(
                """
                root.QueryInterface(Ci.nsIMsgLocalMailFolder).createLocalSubfolder("Inbox")
                  .QueryInterface(Ci.nsIMsgLocalMailFolder).addMessage(arguments[0]);
                """,
                RECEIVED,
            )
            marionette.addons.Addons(driver).install(str(profile / "compose-tf.xpi"))
            yield thunderbird
            driver.delete_session()
        finally:
            process.terminate()


@pytest.fixture
def thunderbird(application, server):
    application.set_address(server[0], "Connected")
    server[1].clear()
    yield application
    application.close_reply()


in_both_editors = pytest.mark.parametrize("kind", ["HTML", "PlainText"])


@in_both_editors
@pytest.mark.parametrize(
    ("command", "folder"), [("SaveAsDraft", "Drafts"), ("SendMessageLater", "Unsent Messages")]
)
def test_taken_text_is_stored_and_grey_text_is_not(thunderbird, kind, command, folder):
    thunderbird.reply(kind)
    thunderbird.type("Thanks f")
    thunderbird.shows("or the update")
    thunderbird.type(Keys.TAB + ". Bud")
    thunderbird.shows("get review")
    stored = thunderbird.store(command, folder)
    assert "Thanks for the update. Bud" in stored
    assert "review" not in stored
    assert "::after" not in stored


@in_both_editors
def test_the_headers_and_the_quote_are_the_context(thunderbird, server, kind):
    thunderbird.reply(kind)
    thunderbird.type("De")
    thunderbird.shows("ar Maya,\n\nHello")
    thunderbird.type(Keys.TAB + "." + Keys.ENTER * (1 if kind == "HTML" else 2) + "Th")
    thunderbird.shows("anks for the update")
    question = server[1][-1]
    assert question["draft"] == "Dear Maya,\n\nHello.\n\nTh"
    assert question["subject"] == "Re: Budget"
    assert "Maya Rao" in question["to"]
    assert "Sam Lee" in question["sender"]
    assert question["previous"].strip() == "The figures are in.\n\nMaya"


@in_both_editors
def test_the_keys_are_those_of_the_page(thunderbird, server, kind):
    thunderbird.reply(kind)
    thunderbird.type("Best")
    thunderbird.shows(" regards,\nSam")
    thunderbird.type(" r")
    thunderbird.shows("egards,\nSam")
    thunderbird.type(Keys.ARROW_RIGHT, holding=Keys.CONTROL)
    thunderbird.shows("\nSam")
    thunderbird.type(Keys.TAB + " Th")
    thunderbird.shows("anks for the update")
    assert server[1][-1]["draft"] == "Best regards,\nSam Th"
    thunderbird.type(Keys.TAB)
    thunderbird.type("z", holding=Keys.CONTROL)
    thunderbird.shows("anks for the update")
    thunderbird.type(Keys.ESCAPE)
    thunderbird.shows("")
    thunderbird.type("a")
    thunderbird.shows("nks for the update")
    thunderbird.type("\\", holding=Keys.CONTROL)
    thunderbird.shows("")
    thunderbird.shows(r"Suggestions paused (Ctrl+\\)", "::before")


@in_both_editors
def test_nothing_is_asked_in_the_quote_or_the_signature(thunderbird, server, kind):
    thunderbird.reply(kind)
    for words in ("figures are in.", "Example Ltd"):
        assert thunderbird.run("return body.defaultView.find(arguments[0])", words)
        thunderbird.type(Keys.END + " Th")
    thunderbird.type(Keys.HOME, holding=Keys.CONTROL)
    thunderbird.type("Bud")
    thunderbird.shows("get review")
    assert "Ltd Th" in thunderbird.run("return body.body.textContent")
    assert not [question for question in server[1] if "Th" in question["draft"]]


def test_the_options_page_says_what_is_wrong_and_writing_goes_on(thunderbird, server):
    thunderbird.set_address(server[0] + "x", "refused the token")
    thunderbird.set_address("file:///nowhere", "stays on this computer")
    with serving(fake_app([])) as stopped:
        thunderbird.set_address(stopped, "Connected")
    eventually(thunderbird.verdict, lambda verdict: "Nothing answers" in verdict)
    thunderbird.reply("HTML")
    thunderbird.type("Thanks f")
    thunderbird.shows("")
    assert "Thanks f" in thunderbird.store("SaveAsDraft", "Drafts")
