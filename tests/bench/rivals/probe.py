"""Times one handler in this fresh process: probe.py MODULE, with the events on standard input.

The handler's logs go to standard output, as on Lambda, so the figures go to standard error.
"""

import json
import sys
import time

# By time and not by count, so that a quick handler's sample is as steady as a slow one's.
WARM_UP_SECONDS, TIMED_SECONDS, CALLS_AT_ONCE = 0.02, 0.05, 10


def remembered(method):
    """Gives its first answer to a question again, so that only the code around it is timed."""
    answers = {}

    def answer(self, *arguments):
        question = next(each for each in arguments if isinstance(each, str))
        if question not in answers:
            answers[question] = method(self, *arguments)
        return answers[question]

    return answer


def each_call(handle, event, seconds):
    started, calls = time.process_time(), 0
    while (spent := time.process_time() - started) < seconds:
        for _ in range(CALLS_AT_ONCE):
            handle(event, None)
        calls += CALLS_AT_ONCE
    return spent / calls


def warm(handle, event):
    reply = handle(event, None)
    each_call(handle, event, WARM_UP_SECONDS)
    return {"seconds": each_call(handle, event, TIMED_SECONDS), "reply": reply}


def main(module, events):
    started = time.process_time()
    handle = __import__(module).handle
    replies = [handle(event, None) for event in events.pop("cold")]
    timings = {"cold": {"seconds": time.process_time() - started, "reply": replies[-1]}}
    # The connections function is invoked directly, so its reply has an outcome and no status.
    assert all(it.get("statusCode", it.get("outcome")) in (200, "delivered") for it in replies), (
        replies
    )
    if events:
        from greenroom.access.tokens import Tokens
        from greenroom.gate.gate import Gate

        Tokens.authenticate, Gate.run = remembered(Tokens.authenticate), remembered(Gate.run)
        timings |= {name: warm(handle, event) for name, event in events.items()}
    # Not getrusage, whose peak is inherited from the parent.
    with open("/proc/self/status") as status:  # noqa: PTH123 (importing pathlib is timed)
        peak = next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))
    json.dump({"timings": timings, "peak_mib": peak / 1024}, sys.stderr)


main(sys.argv[1], json.load(sys.stdin))
