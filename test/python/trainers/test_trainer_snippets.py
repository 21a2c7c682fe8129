import pytest

from snippets import pages, run_page


@pytest.mark.parametrize("page", pages(with_trainers=True))
def test_the_python_of_a_page_runs(page, tmp_path, serve, monkeypatch, capsys):
    run_page(page, tmp_path, serve, monkeypatch)
    assert capsys.readouterr().out.endswith("the end of the page\n")
