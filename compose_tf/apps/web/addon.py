"""The Thunderbird add-on as an .xpi. `python -m compose_tf.apps.web.addon FILE` writes one."""

import io
import zipfile
from pathlib import Path

import click

from compose_tf.staging import staged

HERE = Path(__file__).parent
SHARED_WITH_THE_PAGE = (HERE / "static" / "ghost.js", HERE / "static" / "icon.svg")


def build_xpi() -> bytes:
    """The same bytes for the same sources. They hold no token, so the file is safe to pass on."""
    in_wheel = HERE / "thunderbird"
    sources = in_wheel if in_wheel.is_dir() else HERE.parents[2] / "addons" / "thunderbird"
    xpi = io.BytesIO()
    with zipfile.ZipFile(xpi, "w") as archive:
        for file in (*sorted(sources.iterdir()), *SHARED_WITH_THE_PAGE):
            archive.writestr(zipfile.ZipInfo(file.name), file.read_bytes(), zipfile.ZIP_DEFLATED)
    return xpi.getvalue()


@click.command()
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
def main(out: Path) -> None:
    """Build the Thunderbird add-on as the file OUT."""
    with staged(out) as draft:
        draft.write_bytes(build_xpi())


if __name__ == "__main__":
    main()
