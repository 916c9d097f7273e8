"""Reports each test to goalseal, in the JSON lines that parse-records.ts reads."""
import json
import os
import time

import pytest

HOME = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))


def pytest_configure(config):
    # Without the variable, xdist workers and runners that a test starts stay silent.
    if os.environ.get("GOALSEAL_TESTS") == HOME:
        del os.environ["GOALSEAL_TESTS"]
        config.pluginmanager.register(Reporter(str(config.rootdir)))


class Reporter:
    def __init__(self, root):
        self.root = root
        self.out = open(os.path.join(HOME, "%d-%d.jsonl" % (time.time_ns(), os.getpid())), "a", buffering=1)
        self.opened = set()
        self.broken = set()
        self.unfinished = set()
        self.endings = {}

    def write(self, **record):
        self.out.write(json.dumps(record) + "\n")

    def file_of(self, nodeid):
        return os.path.join(self.root, nodeid.split("::")[0])

    def open_file(self, nodeid):
        file = self.file_of(nodeid)
        if file not in self.opened:
            self.opened.add(file)
            self.write(open=file)
        return file

    def pytest_collectreport(self, report):
        # A folder fails when its conftest.py does, and no test will ever have a folder as its file.
        if report.failed and os.path.isfile(self.file_of(report.nodeid)):
            self.broken.add(self.open_file(report.nodeid))

    def pytest_collection_finish(self, session):
        if not session.config.option.collectonly:
            self.unfinished = {item.nodeid for item in session.items}

    def pytest_runtest_logstart(self, nodeid):
        self.open_file(nodeid)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, item, call):
        """Notes which file called for a skip, before pytest swaps unittest's exception for its own."""
        if call.excinfo and call.excinfo.typename in ("Skipped", "SkipTest", "XFailed"):
            files = [os.path.abspath(str(entry.path)) for entry in call.excinfo.traceback]
            own = [file for file in files if file.startswith(self.root + os.sep) and "site-packages" not in file]
            with open(os.path.join(HOME, "overrulings"), "a") as out:
                out.writelines(json.dumps({"judge": self.file_of(item.nodeid), "by": by}) + "\n" for by in own[-1:])
        yield

    def pytest_runtest_logreport(self, report):
        """Set-up, call and tear-down each report; a failure in any of them stands."""
        if self.endings.get(report.nodeid, {}).get("outcome") == "failed":
            return
        if report.failed:
            crash = getattr(report.longrepr, "reprcrash", None)
            message = crash.message if crash else report.longreprtext
            self.endings[report.nodeid] = {"outcome": "failed", "message": message[:1000]}
        elif report.skipped or hasattr(report, "wasxfail"):
            self.endings[report.nodeid] = {"outcome": "skipped"}
        elif report.when == "call" and report.passed:
            self.endings[report.nodeid] = {"outcome": "passed"}

    def pytest_runtest_logfinish(self, nodeid):
        self.unfinished.discard(nodeid)
        if nodeid in self.endings:
            name, bracket, parameters = nodeid.partition("::")[2].partition("[")
            path = name.split("::")
            path[-1] += bracket + parameters
            self.write(file=self.file_of(nodeid), path=path, **self.endings.pop(nodeid))

    def pytest_sessionfinish(self, session):
        # After a failure, as under -x, tests are left out for a reason.
        if not session.testsfailed:
            self.broken.update(self.open_file(nodeid) for nodeid in self.unfinished)
        for file in self.opened - self.broken:
            self.write(close=file)

    def pytest_unconfigure(self):
        self.out.close()
        os.environ["GOALSEAL_TESTS"] = HOME
