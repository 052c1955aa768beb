"""Where the product keeps what it stores."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    """The user's data folder, or COMPOSE_TF_HOME. It may not exist yet."""
    moved = os.environ.get("COMPOSE_TF_HOME")
    return Path(moved).expanduser() if moved else platformdirs.user_data_path("compose-tf", False)


def default_profile() -> Path:
    """The profile that the command line and the apps use. It may not exist yet."""
    return home() / "profile"
