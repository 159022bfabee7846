import threading
from types import SimpleNamespace

import pytest

from rulesrun_dsl import english
from rulesrun_dsl.wording import (
    Several,
    counted,
    filled,
    filled_parts,
    language_named,
    listed,
    speaking,
    with_particles,
)

KOREAN = language_named("ko")


def pairs(text):
    return [each.split("/") for each in text.split(", ")]


def test_verbs_go_both_ways():
    verbs = pairs(
        "vetoes/veto, unties/untie, tries/try, dies/die, goes/go, undoes/undo, shoes/shoe, passes/pass, uses/use, "
        "catches/catch, caches/cache, reaches/reach, focuses/focus, fixes/fix, buzzes/buzz, freezes/freeze, "
        "has/have, plays/play, echoes/echo, relies/rely, denies/deny, quizzes/quiz, raises/raise, waltzes/waltz"
    )
    assert [[english.third_person(plain), english.plain_verb(third)] for third, plain in verbs] == verbs


def test_plurals():
    nouns = pairs(
        "mosquito/mosquitoes, piano/pianos, wolf/wolves, roof/roofs, city/cities, key/keys, bonus/bonuses, "
        "fisherman/fishermen, shaman/shamans, monarch/monarchs, perch/perches, bale of hay/bales of hay, "
        "red die/red dice, Mouse/Mice, mice/mice, carts/carts, sheep/sheep, lens/lenses, 사자/사자"
    )
    assert [[one, english.plural(one)] for one, _ in nouns] == nouns


def test_articles_go_by_sound():
    phrases = "an hour, a house, a unit, an unseen card, an 8, an 11, a 110, a one, an onion, a euro, an x, an f4, a b2"
    phrases = phrases.split(", ")
    assert [english.with_article(each.partition(" ")[2]) for each in phrases] == phrases


def test_particles_follow_the_last_sound():
    cases = pairs(
        "사자이(가)/사자가, 북극곰이(가)/북극곰이, 수레을(를)/수레를, 마을(으)로/마을로, 돌풍(으)로/돌풍으로, "
        "봇 2은(는)/봇 2는, 봇 3와(과)/봇 3과, 7(으)로/7로, 10(으)로/10으로, `레몬`을(를)/`레몬`을, "
        "선(봇 2)이(가)/선(봇 2)이, Ann이(가)/Ann이, Bo이(가)/Bo가, apple(으)로/apple로, 왕(이)라면/왕이라면, "
        "부하(이)라면/부하라면, 이(가)/이(가), 왕과(와) 부하은(는)/왕과 부하는"
    )
    assert [[written, with_particles(written)] for written, _ in cases] == cases


def test_placeholders_inflect():
    message = "{who:+vetoes} {what:a} of {whose:'s} {what:plural}"
    assert filled(message, {"who": "You", "what": "ox", "whose": "Bo"}) == "You veto an ox of Bo's oxen"
    assert filled(message, {"who": "Bo", "what": "{x}", "whose": "you"}) == "Bo vetoes a {x} of your {x}"
    assert filled("{who:+is} out", {"who": Several("Ann and Bo")}) == "Ann and Bo are out"


def test_a_styled_value_is_kept_and_chooses_its_particle():
    bear = SimpleNamespace(text="북극곰")
    assert filled_parts("{what}을(를) 냅니다", {"what": bear}) == [bear, "을 냅니다"]


def test_lists_and_counts():
    assert [listed("abcd"[:size], most=3) for size in range(5)] == [
        "",
        "a",
        "a and b",
        "a, b and c",
        "a, b, c and 1 more",
    ]
    assert counted(1200, "mouse") == "1,200 mice"
    with speaking(KOREAN):
        assert listed(["레몬", "포도"]) == "레몬과 포도"
        assert counted(2, "레몬") == "레몬 2개"


def test_a_language_holds_only_in_its_own_thread_and_block():
    said = []
    with speaking(KOREAN):
        other = threading.Thread(target=lambda: said.append(listed("ab", "or")))
        other.start()
        other.join()
        said.append(listed("ab", "or"))
    assert [*said, listed("ab", "or")] == ["a or b", "a 또는 b", "a or b"]


def test_languages_are_found_by_code_or_name():
    assert {language_named(name) for name in ("ko-KR", "ko_KR.UTF-8", "Korean", "한국어")} == {KOREAN}
    with pytest.raises(ValueError, match=r"does not speak `xx`. Choose en \(English\) or ko \(Korean\)"):
        language_named("xx")
