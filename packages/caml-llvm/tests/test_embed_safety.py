"""Nothing that OCaml does may crash, hang or end the interpreter."""

import asyncio
import contextlib
import gc
import io
import os
import signal
import subprocess
import sys
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import caml_llvm

FOLDER = Path(__file__).parent / "embedded"


@pytest.fixture(scope="module")
def rough():
    return caml_llvm.load(FOLDER / "rough.ml")


def script(code, **options):
    start = f"import caml_llvm\nrough = caml_llvm.load({str(FOLDER / 'rough.ml')!r})\n"
    command = [sys.executable, "-c", start + code]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options)


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") >> 20


@contextlib.contextmanager
def interrupted():
    """The timer is a Python thread, so this also shows that a long call gives up the GIL."""
    timer = threading.Timer(0.05, os.kill, [os.getpid(), signal.SIGINT])
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        yield
    signal.signal(signal.SIGINT, previous)


def test_deep_recursion_and_overflow(rough):
    assert rough.depth(5_000_000) == 5_000_000
    assert rough.survive() == -1
    with pytest.raises(rough.Stack_overflow):
        rough.runaway(0)
    assert rough.depth(10) == 10


def test_deep_values_cross():
    shop = caml_llvm.load(FOLDER / "shop.ml")
    assert shop.height(shop.chain(1_000_000)) == 1_000_000


def test_recursion_through_callbacks(rough):
    def down(n):
        return rough.down(down, n)

    assert down(100) == 100
    with pytest.raises(RecursionError):
        down(10**6)
    assert down(3) == 3


def test_exit_ends_only_the_call(rough, capsys):
    for call in lambda: rough.quit(3), lambda: rough.answer(lambda: rough.quit(3)):
        with pytest.raises(caml_llvm.OCamlExit) as caught:
            call()
        assert (caught.value.code, capsys.readouterr().out) == (3, "bye")
    assert rough.answer(lambda: 1) == 2


def test_a_top_level_that_fails():
    with pytest.raises(caml_llvm.OCamlError, match="Failure"):
        caml_llvm.loads('let () = failwith "early"')


def test_handles_outlive_collections(rough):
    boxes = [rough.Box.make(n) for n in range(1500)]
    del boxes[1::2]
    rough.churn(100_000)
    rough.collect()
    boxes += [rough.Box.make(n) for n in range(1500, 2000, 2)]
    rough.call(rough.collect)
    assert [rough.Box.sum(box) for box in boxes] == [sum(range(n)) for n in range(0, 2000, 2)]


def test_python_objects_live_as_long_as_ocaml_holds_them(rough):
    class Callback:
        def __call__(self):
            return 5

    rough.keep(callback := Callback())
    alive = weakref.ref(callback)
    del callback
    rough.churn(10_000)
    gc.collect()
    assert rough.run_kept() == 5
    rough.keep(None)
    rough.churn(10_000)
    gc.collect()
    assert alive() is None


def test_later_calls_release_objects_without_a_collection(rough):
    class Large:
        def __call__(self):
            time.sleep(0.001)

    rough.call(first := Large())
    alive, deadline = weakref.ref(first), time.monotonic() + 30
    del first
    while alive() is not None and time.monotonic() < deadline:
        rough.call(Large())
    assert alive() is None


def test_a_million_calls_leak_nothing(rough):
    def work():
        for n in range(100_000):
            rough.Box.sum(rough.Box.make(3))
            rough.call(lambda n=n: [n])
            rough.add(n, rough.add(n, n))

    work()
    before, blocks = resident_megabytes(), sys.getallocatedblocks()
    work()
    work()
    assert resident_megabytes() - before < 20
    # Some thousands await the next collection; a leak would be one or more for each round.
    assert sys.getallocatedblocks() - blocks < 50_000


def test_modules_are_separate_and_unload(rough):
    before = resident_megabytes()
    for _ in range(8):
        other = caml_llvm.load(FOLDER / "rough.ml")
        other.churn(2000)
        assert (other.bump(), rough.call(other.bump)) == (1, 2)
        gc.collect()
    assert resident_megabytes() - before < 25
    assert other.Not_found is rough.Not_found
    with pytest.raises(TypeError, match="another loaded module"):
        rough.Box.sum(other.Box.make(1))


def test_threads_take_turns(rough):
    def work(n):
        for _ in range(300):
            rough.bump()
            assert rough.call(lambda: time.sleep(0) or rough.Box.sum(rough.Box.make(n))) == sum(
                range(n)
            )
        return rough.fib(32)

    start = rough.bump()
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(work, range(6))) == [2178309] * 6
    assert rough.bump() == start + 1801


def test_a_callback_can_wait_for_calls_in_other_threads(rough):
    def total(n):
        rough.churn(1000)
        return rough.answer(lambda: rough.Box.sum(rough.Box.make(n))) - 1

    def pooled(task):
        with ThreadPoolExecutor(3) as pool:
            return sum(pool.map(task, range(6)))

    def nested(_):
        return rough.call(lambda: pooled(total))

    def joined():
        thread = threading.Thread(target=rough.collect)
        thread.start()
        thread.join()

    assert rough.answer(lambda: pooled(total)) == 21
    assert rough.call(lambda: pooled(nested)) == 120
    assert rough.call(joined) is None
    assert rough.call(lambda: asyncio.run(asyncio.to_thread(total, 5))) == 10


def test_a_callback_that_stops_waiting_lets_the_other_call_end(rough):
    entered, order = threading.Event(), []

    def slow():
        entered.set()
        time.sleep(0.05)
        order.append("inner")

    def impatient(wants_turn):
        entered.clear()
        pool.submit(rough.call, slow)
        entered.wait()
        return rough.add(1, 2) if wants_turn else 3

    with ThreadPoolExecutor(1) as pool:
        order.append(rough.call(lambda: impatient(False)))
        order.append(rough.call(lambda: impatient(True)))
    assert order == ["inner", 3, "inner", 3]


def test_a_slow_callback_keeps_other_threads_out(rough):
    def steps(_):
        return rough.call(lambda: -rough.bump() + (time.sleep(0.03) or rough.bump()))

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(steps, range(3))) == [1, 1, 1]


def test_no_python_runs_where_it_would_swallow_a_ctrl_c(rough):
    """Python only prints what a finaliser or a callback of its collector raises."""
    gc.collect()
    rough.call(object)
    box, closure, called = rough.Box.make(1), rough.generator(), []
    sys.setprofile(lambda frame, event, _: event == "call" and called.append(frame.f_code))
    del box, closure
    gc.collect()
    sys.setprofile(None)
    assert [code for code in called if "caml_llvm" in code.co_filename] == []


@pytest.mark.parametrize(
    "call",
    [
        *["spin()", "count(10**15)", "fib(90)", "ping(0)", "indirect()", "churn(10**15)"],
        *["stubborn()", "answer(rough.spin)", "call(rough.spin)"],
    ],
)
def test_ctrl_c_stops_a_call(rough, call):
    with interrupted():
        eval("rough." + call)
    assert rough.answer(lambda: rough.fib(10)) == 56


def test_ctrl_c_stops_the_comparison_of_a_cycle():
    module = caml_llvm.loads("""
        let rec ring = 1 :: ring
        let rec other = 1 :: other
        let typed () = ring = other
        let generic () = Obj.repr ring = Obj.repr other
    """)
    for compare in module.typed, module.generic:
        with interrupted():
            compare()


def test_ocaml_cannot_take_signals_from_python():
    module = caml_llvm.loads("let spin () = Sys.catch_break false; while true do () done")
    with interrupted():
        module.spin()


def test_ctrl_c_runs_finalisers(rough):
    with interrupted():
        rough.protected()
    assert rough.cleaned.contents


def test_ctrl_c_stops_a_read():
    code = "print(flush=True)\ntry: rough.ask()\nexcept KeyboardInterrupt: print('stopped')"
    code = "import signal; signal.signal(2, signal.default_int_handler)\n" + code
    with script(code, stdin=subprocess.PIPE) as process:
        process.stdout.readline()
        time.sleep(0.3)
        process.send_signal(signal.SIGINT)
        assert process.stdout.read() == "stopped\n"


def test_a_signal_handler_that_returns_lets_the_call_go_on(rough):
    seen = []

    def handler(*_):
        with pytest.raises(RuntimeError, match="cannot be called while"):
            rough.add(1, 2)
        seen.append(1)

    previous = signal.signal(signal.SIGVTALRM, handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
    assert rough.count(40_000_000) == pytest.approx(6325.05, abs=0.01)
    signal.signal(signal.SIGVTALRM, previous)
    assert seen == [1]


@pytest.mark.parametrize(
    ("start", "rounds"), [(5, 0), (5, 1), (0, 65536), (9, 65537), (-(2**62) + 2, 3)]
)
def test_polled_loops_count_rightly(rough, start, rounds):
    total = 0
    for i in range(start, start - rounds, -1):
        total = (total * 31 + i + 2**62) % 2**63 - 2**62
    assert rough.count_down(start, start - rounds + 1) == total


def test_effects_do_not_cross_python(rough):
    with pytest.raises(caml_llvm.OCamlError, match="Unhandled"):
        rough.answer(rough.asked)
    assert rough.answer(lambda: rough.answer(lambda: rough.collect() or 1)) == 3
    step = rough.generator()
    assert [step(), rough.collect(), step(), rough.answer(step)] == [1, None, 2, 4]


def test_output_goes_to_sys_stdout(rough):
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(out):
        print("a", end="")
        rough.say("é" * 40_000)
        rough.warn("c")
        rough.pretty(1)
        rough.around(lambda: print("during", end=""))
    assert out.getvalue() == "a" + "é" * 40_000 + "c1before during after"


def test_output_keeps_its_order_in_a_pipe_and_ends_at_exit(tmp_path):
    code = "print(1); rough.say('2\\n'); print(3); rough.on_exit('log')"
    with script(code, cwd=tmp_path) as process:
        assert process.stdout.read() == "1\n2\n3\ndone"
    assert (process.returncode, (tmp_path / "log").read_text()) == (0, "left open")


def test_a_forked_child_can_call_and_be_interrupted():
    code = """
import os, signal, warnings
warnings.simplefilter("ignore")
rough.fib(5)
if os.fork() == 0:
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.1)
    try: rough.spin()
    except KeyboardInterrupt: print(rough.fib(10))
else:
    os.wait()
"""
    with script(code) as process:
        assert process.stdout.read() == "55\n"


def test_the_interpreter_ends_while_a_thread_runs_ocaml():
    code = "import threading, time\nthreading.Thread(target=rough.spin, daemon=True).start()\n"
    with script(code + "time.sleep(0.1)") as process:
        assert process.wait(60) == 0
