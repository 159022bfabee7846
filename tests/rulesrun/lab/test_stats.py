from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats as reference

from rulesrun.lab.analysis import stats
from rulesrun.lab.analysis.histograms import Histogram, bars


def column(totals, counts=None):
    return stats.Column(tuple(totals), tuple(counts or [1] * len(totals)))


def sums(of):
    found = stats.Sums()
    found.add_games(of)
    return found


def paired(base, changed):
    pairs = stats.PairSums()
    pairs.add_pairs(base, changed)
    return sums(base), sums(changed), pairs


@pytest.mark.parametrize("alpha", [0.05, 0.0002])
@pytest.mark.parametrize("freedom", [1, 2, 7, 30, 999, 100_000])
def test_students_t(alpha, freedom):
    assert stats.t_quantile(alpha, freedom) == pytest.approx(reference.t.isf(alpha / 2, freedom), rel=1e-6)


def test_a_mean_has_students_interval_even_of_huge_numbers():
    values = [3, 9, 4, 4, 12, 7, 1]
    low, high = reference.ttest_1samp(values, 0).confidence_interval()
    assert stats.estimate(sums(column(values)), False).interval == pytest.approx((low, high))
    far = stats.estimate(sums(column([10**12 + value for value in values])), False).interval
    assert far[1] - far[0] == pytest.approx(high - low, rel=1e-3)


@pytest.mark.parametrize("wins", [0, 3, 500, 1000])
def test_a_win_rate_has_wilsons_interval(wins):
    expected = reference.binomtest(wins, 1000).proportion_ci(method="wilson")
    found = stats.estimate(sums(column([1] * wins + [0] * (1000 - wins))), True)
    assert found.interval == pytest.approx(tuple(expected), abs=1e-4)


def test_one_game_or_none_claims_nothing():
    assert stats.estimate(sums(column([0], [0])), True) is None
    assert stats.estimate(sums(column([5])), False).interval is None
    assert stats.estimate(sums(column([1])), True).interval[0] < 0.1


def test_the_game_is_the_unit_however_many_players_share_its_luck():
    results = [1] * 30 + [0] * 70
    alone = stats.estimate(sums(column(results)), True)
    four_alike = stats.estimate(sums(column([4 * each for each in results], [4] * 100)), True)
    assert four_alike.interval == pytest.approx(alone.interval)


def test_the_interval_of_a_ratio_holds_the_truth_19_times_in_20():
    random, held = Random(1), 0
    for _ in range(600):
        counts = [random.randrange(5) for _ in range(80)]
        chances = [random.choice([0.1, 0.5]) for _ in counts]
        totals = [sum(random.random() < chance for _ in range(n)) for n, chance in zip(counts, chances, strict=True)]
        low, high = stats.estimate(sums(column(totals, counts)), True).interval
        held += low <= 0.3 <= high
    assert 0.93 <= held / 600 <= 0.975


def test_a_difference_has_the_paired_interval():
    base, changed = [100, 220, 150, 90, 300, 170], [98, 215, 149, 91, 292, 166]
    expected = reference.ttest_rel(changed, base).confidence_interval()
    assert stats.difference(*paired(column(base), column(changed)), False).interval == pytest.approx(tuple(expected))


def test_when_no_pair_differs_the_interval_is_the_exact_bound_on_how_many_might():
    wins = column([0, 1] * 20)
    most = reference.binomtest(0, 40, alternative="less").proportion_ci().high
    assert stats.difference(*paired(wins, wins), True).interval == pytest.approx((-most, most))
    assert stats.difference(*paired(column([5]), column([5])), False).interval is None


@pytest.mark.parametrize(("is_share", "step"), [(True, 1), (False, 1), (False, 10)])
def test_the_interval_of_a_change_to_one_game_in_a_hundred_holds_the_truth(is_share, step):
    random, held = Random(1), 0
    for _ in range(400):
        base = [0 if is_share else random.randrange(30) for _ in range(40)]
        changed = [each + step * (random.random() < 0.01) for each in base]
        low, high = stats.difference(*paired(column(base), column(changed)), is_share).interval
        held += low <= 0.01 * step <= high
    assert held >= 0.95 * 400


def test_wins_are_judged_by_mcnemars_test():
    base, changed = [1] * 10 + [0] * 25 + [1] * 40, [0] * 10 + [1] * 25 + [1] * 40
    expected = reference.chi2.sf((abs(25 - 10) - 1) ** 2 / 35, 1)
    assert stats.p_value(*paired(column(base), column(changed))) == pytest.approx(expected)


def test_a_few_pairs_that_agree_are_not_certainty():
    assert stats.p_value(*paired(column([5] * 4), column([6] * 4))) > 0.1
    assert stats.p_value(*paired(column([5] * 40), column([6] * 40))) < 1e-8
    assert stats.p_value(*paired(column([5] * 40), column([5] * 40))) == 1


def test_holm():
    assert stats.holm([0.04, 0.01, 0.03, 0.5]) == pytest.approx([0.09, 0.04, 0.09, 0.5])


@given(st.lists(st.integers(-(2**63), 2**63) | st.integers(-900, 900), min_size=1), st.randoms())
def test_a_histogram_is_small_loses_nothing_and_ignores_order(values, random):
    whole, piecemeal = Histogram(), Histogram()
    whole.add(values)
    for value in random.sample(values, len(values)):
        piecemeal.add([value])
    assert whole == piecemeal and len(whole.bins) <= 512
    [shape] = bars([whole], 16)
    assert len(shape.counts) <= 16
    assert shape.counts == [
        sum((value - shape.start) // shape.width == at for value in values) for at in range(len(shape.counts))
    ]
    assert sum(shape.counts) == len(values)
