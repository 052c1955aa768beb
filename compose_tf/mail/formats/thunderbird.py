"""Where Thunderbird keeps its profiles. The mail in them is mbox or Maildir."""

import configparser
import os
from pathlib import Path

from compose_tf.errors import ComposeError

MAIL_FOLDERS = ("Mail", "ImapMail")
INSTALLATIONS = (
    ".thunderbird",
    ".mozilla-thunderbird",
    ".config/thunderbird",
    "snap/thunderbird/common/.thunderbird",
    ".var/app/org.mozilla.Thunderbird/.thunderbird",
    ".var/app/org.mozilla.thunderbird_esr/.thunderbird",
    "Library/Thunderbird",
)


def find_profiles() -> list[Path]:
    """This user's Thunderbird profiles that hold mail."""
    roots = [Path.home() / folder for folder in INSTALLATIONS]
    if roaming := os.environ.get("APPDATA"):
        roots.append(Path(roaming, "Thunderbird"))
    profiles = [profile.resolve() for root in roots for profile in _listed(root)]
    if found := list(dict.fromkeys(filter(is_profile, profiles))):
        return found
    raise ComposeError("found no Thunderbird profile with mail in it; name its folder instead")


def is_profile(folder: Path) -> bool:
    return any((folder / name).is_dir() for name in MAIL_FOLDERS)


def _listed(root: Path) -> list[Path]:
    index = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        index.read(root / "profiles.ini", encoding="utf-8-sig")
    except (configparser.Error, UnicodeDecodeError):
        raise ComposeError(
            f"{root / 'profiles.ini'} is damaged; name the profile's folder"
        ) from None
    return [root / section["Path"] for section in index.values() if "Path" in section]
