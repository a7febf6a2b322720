"""Unpacks Debian's packages in a folder, so that nothing has to be installed."""

import subprocess


def unpack(folder, packages):
    """Gives the root of their files."""
    debs, root = folder / "debs", folder / "root"
    debs.mkdir(parents=True, exist_ok=True)
    for package in (each for each in packages if not any(debs.glob(f"{each}_*.deb"))):
        subprocess.run(["apt-get", "download", package], cwd=debs, check=True)
        subprocess.run(["dpkg", "-x", next(debs.glob(f"{package}_*.deb")), root], check=True)
    return root
