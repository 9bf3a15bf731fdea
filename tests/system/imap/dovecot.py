"""A real IMAP server on loopback, run from a temporary folder."""

import grp
import os
import pwd
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.harness.running import eventually
from tests.packs.outreach.post_office import AUTHORITY, free_port

CONFIG = """\
base_dir = {folder}/run
state_dir = {folder}/run
log_path = {folder}/log
listen = 127.0.0.1
protocols = imap
default_login_user = {login_user}
default_internal_user = {user}
default_internal_group = {group}
first_valid_uid = 1
auth_failure_delay = 0
auth_username_chars =
ssl = required
ssl_cert = <{folder}/server.pem
ssl_key = <{folder}/server.pem
mail_location = maildir:~/mail
mail_fsync = never
passdb {{
  driver = passwd-file
  args = {folder}/passwords
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}/homes/%n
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
    port = {starttls}
  }}
  inet_listener imaps {{
    port = {tls}
  }}
}}
"""


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def dovecot(passwords):
    """Yields the ports for `tls` and `starttls`, and the folder that holds each user's mail."""
    program = shutil.which("dovecot", path=f"{os.environ['PATH']}:/usr/sbin")
    assert program, "These tests need Dovecot 2.3: install the package dovecot-imapd."
    # Dovecot will not keep mail as root.
    as_root = os.geteuid() == 0
    user = pwd.getpwnam("nobody") if as_root else pwd.getpwuid(os.geteuid())
    ports = {"tls": free_port(), "starttls": free_port()}
    with TemporaryDirectory() as name:
        (folder := Path(name)).chmod(0o755)
        (homes := folder / "homes").mkdir()
        shutil.chown(homes, user.pw_uid, user.pw_gid)
        certificate = AUTHORITY.issue_cert("127.0.0.1").private_key_and_cert_chain_pem
        certificate.write_to_path(folder / "server.pem")
        lines = [f"{login}:{{PLAIN}}{password}\n" for login, password in passwords.items()]
        (folder / "passwords").write_text("".join(lines), "utf-8")
        (folder / "dovecot.conf").write_text(
            CONFIG.format(
                folder=folder,
                user=user.pw_name,
                group=grp.getgrgid(user.pw_gid).gr_name,
                login_user="dovenull" if as_root else user.pw_name,
                **ports,
            )
        )
        with subprocess.Popen([program, "-F", "-c", folder / "dovecot.conf"]) as server:
            try:
                eventually(lambda: server.poll() is not None or listening(ports["tls"]))
                assert server.poll() is None, "Dovecot did not start."
                yield ports, homes
            finally:
                server.terminate()
