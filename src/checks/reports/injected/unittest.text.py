"""Reports each test of unittest's runner to goalseal, in the JSON lines that parse-records.ts reads."""
import os
import re
import sys
import time

# The project may have a json.py of its own.
from _json import encode_basestring_ascii as quote

HOME = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
OUTCOMES = {
    "addSuccess": "passed",
    "addFailure": "failed",
    "addError": "failed",
    "addUnexpectedSuccess": "failed",
    "addSubTest": "failed",
    "addSkip": "skipped",
    "addExpectedFailure": "skipped",
}


def attach(runner):
    real_run = runner.run

    def run(self, test):
        # Without the variable, runners that a test starts stay silent.
        if os.environ.get("GOALSEAL_TESTS") != HOME:
            return real_run(self, test)
        del os.environ["GOALSEAL_TESTS"]
        make_result = self._makeResult
        try:
            with open(os.path.join(HOME, "%d-%d.jsonl" % (time.time() * 1e9, os.getpid())), "a", buffering=1) as out:
                reporter = Reporter(out, test)
                self._makeResult = lambda: reporter.listen_to(make_result())
                result = real_run(self, test)
                reporter.finish(result)
                return result
        finally:
            self._makeResult = make_result
            os.environ["GOALSEAL_TESTS"] = HOME

    runner.run = run


def leaves_of(suite):
    return [leaf for test in suite for leaf in leaves_of(test)] if hasattr(suite, "__iter__") else [suite]


def label_of(test):
    """None for a doctest, and for what stands in for a module or a fixture."""
    kind = type(test)
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    if not file or not hasattr(test, "_testMethodName") or kind.__module__.split(".")[0] in ("unittest", "doctest"):
        return None
    return os.path.abspath(file), kind.__name__, test._testMethodName


class Reporter:
    def __init__(self, out, suite):
        self.out = out
        self.collected = {test.id(): label_of(test) for test in leaves_of(suite) if label_of(test)}
        self.files = {file for file, _, _ in self.collected.values()}
        self.endings = {}
        for file in self.files:
            self.mark("open", file)

    def mark(self, kind, file):
        self.out.write('{"%s":%s}\n' % (kind, quote(file)))

    def listen_to(self, result):
        def wrap(real, outcome):
            def add(test, *details, **named):
                # Only a subtest that passed has None for its error.
                if not details or details[-1] is not None:
                    self.hear(getattr(test, "test_case", test), outcome, details[-1] if details else None)
                return real(test, *details, **named)

            return add

        for method, outcome in OUTCOMES.items():
            if hasattr(result, method):
                setattr(result, method, wrap(getattr(result, method), outcome))
        return result

    def hear(self, test, outcome, error):
        message = str(error[1]) if isinstance(error, tuple) else ""
        if type(test).__name__ == "_FailedTest":
            name = test.id().rpartition(".")[2] + ".py"
            for file in re.findall(r'File "(.*)", line', message):
                if os.path.basename(file) == name:
                    return self.mark("open", os.path.abspath(file))
        # The fixture of a class or module, as in "setUpClass (tests.Fares)", speaks for each test in it.
        fixture = re.match(r"(?:setUp|tearDown)\w+ \((.*)\)$", test.id())
        inside = [label for id, label in self.collected.items() if id.startswith(fixture.group(1) + ".")] if fixture else []
        for label in filter(None, [label_of(test)] + inside):
            if self.endings.get(label, [""])[0] != "failed":
                self.endings[label] = (outcome, message[:1000])

    def finish(self, result):
        for label, ending in self.endings.items():
            self.out.write('{"file":%s,"path":[%s,%s],"outcome":%s,"message":%s}\n' % tuple(map(quote, label + ending)))
        # After a failure, as under --failfast, tests are left out for a reason.
        cut_short = {label[0] for label in self.collected.values() if label not in self.endings}
        for file in self.files - (cut_short if result.shouldStop and result.wasSuccessful() else set()):
            self.mark("close", file)
