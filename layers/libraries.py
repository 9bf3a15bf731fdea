"""Build a layer that holds one dependency group, for both processors, with bytecode.

Run from the repository's root by the runtime's Python: -m layers.libraries UV GROUP TARGET LIMIT_MB
"""

import compileall
import filecmp
import py_compile
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PROCESSORS = ["aarch64", "x86_64"]


def locked(uv: str, group: str) -> list[str]:
    export = [uv, "export", "--frozen", "--only-group", group]
    return subprocess.run(export, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()


def install(
    uv: str, requirements: list[str], target: Path, processors: list[str] = PROCESSORS
) -> None:
    shutil.rmtree(target, ignore_errors=True)
    target.mkdir(parents=True)
    # Native modules carry their processor in their file name, so both sets share one tree
    # and the architecture can be chosen at deployment, after the build.
    for processor in processors if requirements else ():
        with tempfile.TemporaryDirectory() as folder:
            platform = ["--python-platform", f"{processor}-manylinux_2_34"]
            install_for(uv, requirements, Path(folder), *platform)
            _name_processor(Path(folder), processor)
            _check_apart(Path(folder), target)
            shutil.copytree(folder, target, dirs_exist_ok=True)


def install_for(uv: str, requirements: list[str], folder: Path, *platform: str) -> None:
    """Exactly these, for this machine unless a platform is given."""
    command = [uv, "pip", "install", "--quiet", "--no-deps", "--no-build", "--requirements", "-"]
    where = [
        # Callers rewrite these files. With uv's usual hard links, that would change its cache too.
        "--link-mode=copy",
        "--no-compile-bytecode",
        "--target",
        str(folder),
        "--python",
        sys.executable,
        *platform,
    ]
    if subprocess.run([*command, *where], input="\n".join(requirements), text=True).returncode:
        sys.exit("Every library needs a wheel for Lambda's Python on Linux.")
    shutil.rmtree(folder / "bin", ignore_errors=True)


def _check_apart(folder: Path, target: Path) -> None:
    for path in folder.rglob("*.so*"):
        other = target / path.relative_to(folder)
        if other.is_file() and not filecmp.cmp(path, other, shallow=False):
            cure = "Choose one with `architecture: arm64` in greenroom.yaml."
            sys.exit(f"{path.relative_to(folder)} has one name on both processors. {cure}")


def _name_processor(folder: Path, processor: str) -> None:
    """A module built for the stable ABI has the same file name on every processor."""
    suffix = f".{sys.implementation.cache_tag}-{processor}-linux-gnu.so"
    for module in list(folder.rglob("*.abi3.so")):
        module.rename(module.with_name(module.name.removesuffix(".abi3.so") + suffix))


def compile_bytecode(target: Path) -> None:
    # A zip changes files' times, which would make ordinary bytecode look stale.
    unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
    # Without `force`, any ordinary bytecode that the installer wrote would pass as up to date.
    if not compileall.compile_dir(
        target, ddir="/opt/python", force=True, quiet=1, invalidation_mode=unchecked
    ):
        sys.exit("The layer holds a module that does not compile.")


def check_size(target: Path, limit_mb: int) -> None:
    size = sum(path.stat().st_size for path in target.rglob("*") if path.is_file()) / 1e6
    if size > limit_mb:
        sys.exit(f"The layer is {size:.1f} MB unzipped, and its budget is {limit_mb} MB.")
    print(f"The layer is {size:.1f} MB unzipped.")


def build(uv: str, group: str, target: str, limit_mb: str) -> None:
    install(uv, locked(uv, group), Path(target))
    compile_bytecode(Path(target))
    check_size(Path(target), int(limit_mb))


if __name__ == "__main__":
    build(*sys.argv[1:])
