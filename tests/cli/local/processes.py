"""The two processes of `greenroom dev`."""

import os
import signal
import subprocess

from tests.harness.running import GREENROOM


def refused_start(*flags):
    done = subprocess.run([GREENROOM, "dev", *flags], capture_output=True, text=True, timeout=60)
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    return line


def emulator_of(dev):
    children = ["ps", "-A", "-o", "ppid=", "-o", "pid="]
    pairs = map(str.split, subprocess.check_output(children, text=True).splitlines())
    [pid] = [int(pid) for parent, pid in pairs if int(parent) == dev.process.pid]
    return pid


def kill(dev, emulator):
    """The emulator goes first, so that it has no moment in which to notice."""
    os.kill(emulator, signal.SIGKILL)
    dev.process.kill()
    dev.process.wait()
