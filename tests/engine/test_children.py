import sys

from tdsim.engine.children import python_child


def test_a_child_prints_greek_whatever_the_locale():
    narrow = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    with python_child("-c", r"print('\u03b4', end='')", variables=narrow) as child:
        assert child.replies.read().decode() == "δ"


def test_a_child_has_a_standard_error_even_if_its_parent_has_none(monkeypatch, capfd):
    monkeypatch.setattr(sys, "stderr", None)
    program = "import sys; print(sys.stderr.write('lost'), end='')"
    with python_child("-c", program, quiet=False) as child:
        assert child.replies.read() == b"4"
    assert capfd.readouterr().err == ""


def test_a_child_is_stopped_when_its_block_ends():
    with python_child("-c", "while True: pass") as child:
        assert child.process.poll() is None
    assert child.process.returncode
