"""Files that users have saved must open in every later release. Add samples; never change one."""

import base64
import pickle
import zlib

import pytest

from mossa import tiles
from reference import tiles as naive

VERSION_1 = {
    "additive": (
        "eNrtzEEKwjAQBdDMREUKQho9wPQAQqrtPrpWXOgFlHZRcCFYXXsTL+FJPITncIrpJhdwMw/SP/0Ds93t96vDegPq"
        "53Hz7/TzLIvw/wrZNuf6Or9UJzpWVdM295oWtOTnKKci4SkpeHLclTx3u/6EEEIIIYQQQggh/syj80haoXLogbS1"
        "KgMF5IzRkHswiKky3BhuEAmsNhmCnXbfcGMQchTlOOQkpA05i7LfD6N7GO37/gtCiRfI"
    ),
    "zero-aware": (
        "eNrz9Q8Odgxx8mFkgADOCyJtH5IjXc2g/BlQuiQzJ7VYtyAlSaEqtShfN7E8sShVwUjBGIgNFAwVTLiALC4TIMsA"
        "KGYKZIPkTBhGwSgYBaNgFIyCUTAKRsEoGAWjYBSMglEwCAATp62iOouUlI66DJMpq46Ohp6YPD+TmLiFJIc0r4Ss"
        "OGxcgAVKs0FpDijNDaX5obQElFaA0spQWg5KC0Jpdpj9UJoXSsPsAwBB3Reg"
    ),
    "all-moves": (
        "eNrz9Q8Odgxx8mFkgABLtdO75YMvy5pC+X+gdElmTmqxbkFKkkJiTo5ubn5ZarGCkYKxgqmCgYKhggmXsYIRlwmQ"
        "ZQAWM+ICyZkwjIJRMApGwSgYBaNgFIyCUTAKRsEoGAWjYDAANXkLfi0DHS1mMwU7diYbHVNuKT1payNOWRY+JT5x"
        "TnEOXhE9bVFRPTtrDUNrPUUVbRtBOxMFG3ElXXkN2JgBE5RmhtKsUJoNSrNDaS4ozYNGC0BpcSgtCaVloLQ6lNaB"
        "0hpQWhZKi0JpITRzYfbD3CmGxgcALWgdDA=="
    ),
    "blank-anywhere": (
        "eNrtmE1u1TAQgF8SO7bn304R24gNsKhUyuui7MoaxKJcoBVPAlE9IUBCHIHDseY0SBjVbHIBNv6k+BsnkxlPlnn9"
        "5vr66u3LV8Punp9Hd/Xj8vevF22/jvf++uHu8OX007vb9fbu5vjx9Ob4/dv7w+fDer4+r9fZ+mzdQ41gX6Ozeu+i"
        "xn+f7XedTqfT6XQ6nU6n0+l0/jNTlhB0KJoSj0VjFJc5zuILpcBuQYikszONGtST2iwzmnmvkpI6ZY7mTWiXBaCu"
        "jMi7wkSkI4GRTJxqkhMwsQFR0TGqoicSo8FqoqiTKCwRI5ZRkZknARGKkkhEvSYW8QakxAxi4wkSwLQAJhwWqi2L"
        "o4iSPQdQ8opZlgkTccizMs71TJldSQRkM8dkGihB9jky8mxBiILG2jcHSTGXKBAMSZA1RYJSS0hdIXBaKCas9UOd"
        "1uqRE6vWl7EIR6EslJiNoQ5qXPuJCUKdkKb2vd3Gvjk142YvzScbP2x+1Pyk+Wnz43//b5ofbOrhpv+wyYvNfwB7"
        "DSb9"
    ),
}
PICKLED_BOARDS = (
    "gASVaAAAAAAAAABdlIwTbW9zc2EudGlsZXMuX3B1enpsZZSMDXRydXN0ZWRfYm9hcmSUk5RoAYwNc2hhcmVkX3B1"
    "enpsZZSTlEsDSwKMCmJsYW5rLWxhc3SUh5RSlChLAUsCSwNLBEsASwV0lIaUUpRhLg=="
)


@pytest.mark.parametrize("kind", VERSION_1)
def test_a_version_1_table_opens_whole(tmp_path, kind):
    (tmp_path / "table").write_bytes(zlib.decompress(base64.b64decode(VERSION_1[kind])))
    table, puzzle = tiles.PatternDB.load(tmp_path / "table"), tiles.Puzzle(3, 2, [4, 1, 0, 3, 5, 2])
    assert (table.puzzle, table.tiles, table.kind) == (puzzle, (2, 3, 4), kind)
    expected = naive.pattern_value(puzzle.goal, 3, table.tiles, kind)
    states = list(naive.distances(puzzle.goal, 3))
    assert table(states).tolist() == list(map(expected, states))


def test_boards_pickled_by_the_first_release_load():
    expected = tiles.Puzzle(3, 2, "blank-last").board([1, 2, 3, 4, 0, 5])
    assert pickle.loads(base64.b64decode(PICKLED_BOARDS)) == [expected]
