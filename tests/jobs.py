"""Work for real workers, which import this file and little else."""

import os
import time

_kept = []


def nothing():
    pass


def keep(megabytes):
    _kept.append(b"x" * (megabytes * 1_000_000))
    return os.getpid()


def hold(megabytes, seconds):
    held = b"x" * (megabytes * 1_000_000)
    time.sleep(seconds)
    return len(held) // 1_000_000
