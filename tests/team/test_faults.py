import pytest

from tests.team import faults, services


@pytest.mark.parametrize(("mode", "kills"), [("laptop", 6), ("team", 8)])
def test_kills_lose_and_double_nothing(tmp_path, mode, kills):
    try:
        counts = faults.run(tmp_path, mode, kills, reviews=45)
    except services.Missing as error:
        pytest.skip(str(error))
    assert sum(counts["kills"].values()) == kills
    assert counts["edits confirmed"] and counts["failed requests"] and counts["jobs"]["done"]
    assert counts["reviews finished in the open round"] and counts["studies equal to an undisturbed one"]
