import json
import sys
from types import SimpleNamespace

import pytest

from benchmarks import __main__ as command
from benchmarks.harness import runner
from benchmarks.harness.measure import measure
from benchmarks.harness.model import Call, Case, Missing, Process
from benchmarks.harness.results import CaseResult, Measurement, Run, geometric_means
from benchmarks.harness.sample import gnu_time
from benchmarks.harness.table import markdown


def python(name, code, **options):
    return Process(name, [sys.executable, "-S", "-c", code], **options)


def test_contenders_take_turns():
    order = []
    a, b = [python(name, "", before=lambda name=name: order.append(name)) for name in "ab"]
    result = measure("p", Case("c", a, [b]), seconds=0)
    assert "".join(order) == "ab" + "ab" + "ba" + "ab"
    assert len(result.ours.wall) == len(result.peers[0].cpu) == 3


def test_wrong_failed_and_missing_peers_get_no_ratio():
    peers = [
        python("wrong", "print(2)"),
        python("crashes", "raise SystemExit('boom')", may_differ=True),
        Missing("absent", "not on PATH"),
    ]
    result = measure("p", Case("c", python("ours", "print(1)"), peers), seconds=0)
    assert [(p.status, p.fatal, result.ratio(p)) for p in result.peers] == [
        ("wrong output", True, None),
        ("failed", False, None),
        ("missing", False, None),
    ]
    text = markdown(Run({}, [result]))
    assert "absent: missing: not on PATH" in text
    assert "boom" in text


@pytest.mark.skipif(not gnu_time(), reason="needs GNU time")
def test_peak_memory_is_the_childs_own():
    ballast = b"x" * 100 * 2**20
    case = Case("c", python("small", ""), [python("large", "b'x' * 60 * 2**20")])
    result = measure("p", case, seconds=0)
    assert result.ours.peak_bytes < 40 * 2**20 < result.peers[0].peak_bytes < len(ballast)


def test_means_goals_and_comparison():
    def case(name, ours, peer):
        ours, peer = Measurement("us", wall=[ours] * 3), Measurement("it", wall=[peer] * 3)
        return CaseResult("p", "g", name, ours, [peer], goal=3)

    run = Run({}, [case("a", 1, 2), case("b", 1, 8)])
    assert geometric_means(run.cases) == {"it": (pytest.approx(4), 2)}
    assert [c.goal_met for c in run.cases] == [False, True]
    assert [run.speedup_since(Run({}, [case("b", 5, 8)]), c) for c in run.cases] == [None, 5]
    assert Run.from_json(run.to_json()) == run


def test_command_selects_cases_and_writes_reports(tmp_path, monkeypatch, capsys):
    def cases(context):
        yield Case("<sum>", Call("us", lambda: 45), [Call("it", lambda: sum(range(10)))], goal=2)
        yield Case("wrong", Call("us", lambda: 1), [Call("it", lambda: 2)])

    monkeypatch.setitem(sys.modules, "benchmarks.toy.suite", SimpleNamespace(cases=cases))
    monkeypatch.setattr(command, "packages", lambda: ["toy"])
    monkeypatch.setattr(runner, "BUILD", tmp_path)
    options, results = ["--quick", "--output", str(tmp_path)], tmp_path / "results.json"
    assert command.main([*options, "--only", "sum"]) == 0
    assert [case["name"] for case in json.loads(results.read_text())["cases"]] == ["<sum>"]
    assert "&lt;sum&gt;</text>" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert command.main([*options, "--compare", str(results)]) == 1
    assert "earlier / now" in capsys.readouterr().out
