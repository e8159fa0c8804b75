import signal
import subprocess
import sys

import cv2
import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from facelib.batch import attempt_each
from facelib.errors import Refused


def threads():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}


def test_results_keep_their_order_and_a_lack_of_memory_loses_one_input():
    def job(name):
        if name == "numpy.jpg":
            np.empty(1 << 60, np.uint8)
        if name == "opencv.jpg":
            cv2.resize(np.zeros((2, 2, 4)), (1 << 30, 1 << 20))
        return name.upper()

    names = ["numpy.jpg", "opencv.jpg", *map("{}.jpg".format, range(50))]
    outcomes = dict(attempt_each(job, names))
    assert list(outcomes) == names and outcomes["49.jpg"] == "49.JPG"
    for name in names[:2]:
        assert isinstance(outcomes[name], Refused)
        assert str(outcomes[name]) == f"{name}: there is not enough memory for it"


def test_the_thread_limit_holds_in_a_job_and_not_while_the_caller_has_the_result():
    with threadpool_limits(2):
        before, batch = threads(), attempt_each(lambda _: threads(), [0])
        assert next(batch) == (0, {1})
        assert threads() == before


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_ends_a_command_quietly(sample):
    command = [sys.executable, "-m", "facelib", "pose", *[sample("Oak", "front-1")] * 2000, "--json"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        rest, errors = process.communicate()
    assert (process.returncode, errors) == (130, "") and len(rest.splitlines()) < 1999
