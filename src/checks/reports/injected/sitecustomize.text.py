"""Notes which files had the last word in a Python process, in the JSON lines that overrulings.ts reads."""
import atexit
import os
import sys

FOLDER = os.path.dirname(os.path.realpath(__file__))
HOME = os.path.dirname(FOLDER)
PID = os.getpid()


def note(**record):
    # The project may have a json.py of its own.
    from _json import encode_basestring_ascii as quote

    with open(os.path.join(HOME, "overrulings"), "a") as out:
        out.write("{%s}\n" % ",".join("%s:%s" % (quote(key), quote(record[key])) for key in record))


def stack_from(frame):
    """Each frame that belongs to a file, innermost first, with the instruction that it is at."""
    stack = []
    while frame:
        if not frame.f_code.co_filename.startswith("<") and frame.f_globals is not globals():
            stack.append((frame, frame.f_lasti))
        frame = frame.f_back
    return stack


def note_ending(stack):
    files = [os.path.realpath(frame.f_code.co_filename) for frame, _ in stack]
    for judge in set(files[1:]):
        note(judge=judge, by=files[0])


def listen():
    import _thread
    import builtins

    RealExit, real_hard_exit = SystemExit, os._exit
    last = []

    def is_heard():
        return os.getpid() == PID and os.path.isdir(HOME)

    # Python drops the traceback of an exit before any hook runs, so the exception has to note where it is made.
    def new_exit(kind, *args, **named):
        last[:] = stack_from(sys._getframe().f_back)
        return RealExit.__new__(kind, *args)

    def exit(code=None):
        if isinstance(code, RealExit):
            raise code
        raise SystemExit() if code is None else SystemExit(code)

    def _exit(status):
        try:
            if is_heard():
                note_ending(stack_from(sys._getframe().f_back))
        finally:
            real_hard_exit(status)

    def finish():
        if not is_heard():
            return
        # A frame that caught the exit has moved on since. The innermost moves on in any case, to raise it.
        if all(frame.f_lasti == at for frame, at in last[1:]):
            note_ending(last)
        for name in getattr(sys, "stdlib_module_names", ()):
            file = getattr(sys.modules.get(name), "__dict__", {}).get("__file__")
            if isinstance(file, str) and not file.startswith(os.path.dirname(os.__file__) + os.sep):
                note(shadows=name, by=os.path.realpath(file))

    builtins.SystemExit = type("SystemExit", (RealExit,), {"__new__": new_exit, "__module__": "builtins"})
    # `except SystemExit` now misses the real one, so whatever raises that has to be replaced too.
    sys.exit = builtins.exit = builtins.quit = _thread.exit = exit
    os._exit = _exit
    atexit.register(finish)


class UnittestFinder:
    """Attaches the reporter once unittest is imported, so that no other process pays for loading it."""

    def find_spec(self, name, path=None, target=None):
        if name != "unittest.runner":
            return None
        from importlib.machinery import PathFinder

        spec, reporter = PathFinder.find_spec(name, path), PathFinder.find_spec("goalseal_unittest", [FOLDER])
        if not spec or not reporter:
            return None
        execute = spec.loader.exec_module

        def exec_module(module):
            execute(module)
            load(reporter).attach(module.TextTestRunner)

        spec.loader.exec_module = exec_module
        return spec


def load(spec):
    from importlib.util import module_from_spec

    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def run_the_one_that_this_hides():
    from importlib.machinery import PathFinder

    spec = PathFinder.find_spec(__name__, [path for path in sys.path if os.path.realpath(path) != FOLDER])
    if spec:
        load(spec)


if sys.version_info >= (3, 5):
    if os.environ.get("GOALSEAL_TESTS") == HOME:
        listen()
        sys.meta_path.insert(0, UnittestFinder())
    run_the_one_that_this_hides()
