import subprocess
import sys

SCRIPT = """
import sys
from tests.describe.cohorts import analyse, clinical, planted

frame, _ = planted((20, 20))
analyse(frame, k=2, nulls=9, annotations=clinical(frame.index)[["age"]]).save(sys.argv[1])
print(*sorted({"scipy.stats", "statsmodels", "sklearn", "openpyxl", "plotly.graph_objs"} & set(sys.modules)))
"""


def test_a_plain_run_and_its_report_load_no_slow_library(tmp_path, pytestconfig):
    """A category brings in scikit-learn, for its agreement with the groups, and survival brings in statsmodels."""
    command = [sys.executable, "-c", SCRIPT, tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, cwd=pytestconfig.rootpath)
    assert (done.returncode, done.stdout.split()) == (0, []), done.stderr
    assert "Kruskal-Wallis" in (tmp_path / "associations.csv").read_text(encoding="utf-8")
