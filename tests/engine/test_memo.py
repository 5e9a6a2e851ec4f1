from turnstream.engine import once_per_state


def test_only_the_last_state_is_remembered_and_by_identity():
    asked = []

    @once_per_state
    def total(state):
        asked.append(state)
        return sum(state)

    one, equal, other = [1, 2], [1, 2], [5]
    assert [total(state) for state in (one, one, equal, other, other, one)] == [3, 3, 3, 5, 5, 3]
    assert list(map(id, asked)) == [id(one), id(equal), id(other), id(one)]
