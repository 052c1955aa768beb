"""Against a real dovecot on loopback, with a certificate made for the occasion."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from compose_tf.errors import ComposeError
from compose_tf.mail.formats.imap import PASSWORD_VARIABLE
from compose_tf.mail.selection import Selection
from compose_tf.mail.sources import read_mail
from compose_tf.mail.tally import Tally

DOVECOT = shutil.which("dovecot", path=f"{os.defpath}:/usr/sbin")
PASSWORD = "correct horse"
# Dovecot 2.4 renamed these settings, and wants its version first.
CONFIG_BY_VERSION = {
    "2.3": """
ssl_cert = <{root}/cert.pem
ssl_key = <{root}/key.pem
mail_location = maildir:{root}/mail
passdb {{
  driver = passwd-file
  args = {root}/users
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={root}/mail
}}
""",
    "2.4": """
dovecot_config_version = 2.4.0
dovecot_storage_version = 2.4.0
ssl_server_cert_file = {root}/cert.pem
ssl_server_key_file = {root}/key.pem
mail_driver = maildir
mail_path = {root}/mail
mail_uid = {user}
mail_gid = {group}
passdb passwd-file {{
  passwd_file_path = {root}/users
}}
userdb static {{
  fields {{
    home = {root}/mail
  }}
}}
""",
}
CONFIG = """
base_dir = {root}/run
state_dir = {root}/run
log_path = {root}/log
listen = 127.0.0.1
protocols = imap
ssl = required
auth_failure_delay = 0s
default_login_user = {user}
default_internal_user = {user}
default_internal_group = {group}
first_valid_uid = 1
namespace inbox {{
  inbox = yes
  mailbox Outgoing {{
    special_use = \\Sent
  }}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {plain}
  }}
  inet_listener imaps {{
    port = {tls}
  }}
}}
"""


def free_ports():
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        return a.getsockname()[1], b.getsockname()[1]


def fill(root, eml):
    for folder in ("mail", "mail/.Outgoing"):
        for name in ("cur", "new", "tmp"):
            (root / folder / name).mkdir(parents=True)
    (root / "mail/cur/1:2,").write_bytes(eml("Received."))
    (root / "mail/.Outgoing/cur/2:2,").write_bytes(eml("Mine."))
    (root / "mail/.Outgoing/cur/3:2,T").write_bytes(eml("Deleted."))
    (root / "users").write_text(f"sam@example.com:{{PLAIN}}{PASSWORD}\n")
    request = (
        "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout key.pem -out cert.pem"
    )
    command = [*request.split(), "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(command, cwd=root, check=True, capture_output=True)


@pytest.fixture(scope="module")
def dovecot(eml):
    if not DOVECOT or not shutil.which("openssl"):
        pytest.skip("needs dovecot-imapd and openssl")
    version = subprocess.check_output([DOVECOT, "--version"], text=True)[:3]
    template = CONFIG_BY_VERSION.get(version, CONFIG_BY_VERSION["2.4"]) + CONFIG
    import grp
    import pwd

    account = pwd.getpwuid(os.getuid()) if os.getuid() else pwd.getpwnam("nobody")
    user, group = account.pw_name, grp.getgrgid(account.pw_gid).gr_name
    plain, tls = free_ports()
    with tempfile.TemporaryDirectory() as scratch:  # pytest's own folder is closed to "nobody"
        root = Path(scratch)
        fill(root, eml)
        config = root / "dovecot.conf"
        config.write_text(template.format(root=root, user=user, group=group, plain=plain, tls=tls))
        for path in (root, *root.rglob("*")):
            shutil.chown(path, user, group)
        root.chmod(0o755)
        server = subprocess.Popen([DOVECOT, "-F", "-c", config])
        try:
            while not (root / "run/master.pid").exists():
                assert server.poll() is None, "dovecot did not start"
                time.sleep(0.05)
            address = "sam@example.com@127.0.0.1"
            yield SimpleNamespace(
                root=root, imaps=f"imaps://{address}:{tls}", imap=f"imap://{address}:{plain}"
            )
        finally:
            server.terminate()
            server.wait()


@pytest.fixture
def server(dovecot, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(dovecot.root / "cert.pem"))
    monkeypatch.setenv(PASSWORD_VARIABLE, PASSWORD)
    return dovecot


@pytest.mark.parametrize("scheme", ["imaps", "imap"])
def test_the_sent_folder_is_found_by_its_flag_and_left_unchanged(read, server, scheme):
    assert read(getattr(server, scheme)).bodies == ["Mine."]
    names = sorted(path.name for path in (server.root / "mail/.Outgoing/cur").iterdir())
    assert names == ["2:2,", "3:2,T"]


def test_another_folder_needs_me(read, server):
    with pytest.raises(ComposeError, match="--me"):
        read(f"{server.imaps}/INBOX")
    assert read(f"{server.imaps}/INBOX", me=("Sam Lee",)).bodies == ["Received."]


@pytest.mark.parametrize("scheme", ["imaps", "imap"])
def test_an_untrusted_certificate_is_refused(read, server, monkeypatch, scheme):
    monkeypatch.delenv("SSL_CERT_FILE")
    with pytest.raises(ComposeError, match="not trusted"):
        read(getattr(server, scheme))


def test_the_password_is_asked_for_when_it_is_not_in_the_environment(read, server, monkeypatch):
    monkeypatch.delenv(PASSWORD_VARIABLE)
    messages = read_mail([server.imaps], Selection(), Tally(), ask_password=lambda _: PASSWORD)
    assert [message.body for message in messages] == ["Mine."]
    with pytest.raises(ComposeError, match=PASSWORD_VARIABLE):
        read(server.imaps)


def test_a_wrong_password_is_reported_and_not_repeated(read, server, monkeypatch):
    monkeypatch.setenv(PASSWORD_VARIABLE, "hunter2")
    with pytest.raises(ComposeError, match="refused this user name") as error:
        read(server.imaps)
    assert "hunter2" not in str(error.value)
