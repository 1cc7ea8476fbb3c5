import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as numpy_strategies

from subtyper.errors import Notice
from subtyper.jobs.block_files import load_block, save_block
from subtyper.jobs.blocks import SharedBlocks
from subtyper.options.spec import Spec


def block(index):
    return np.random.default_rng(index).normal(size=(3, 2)).astype(np.float32)


def share(folder, patience=60):
    return SharedBlocks(folder, patience, waiting=lambda: None)


def test_two_workers_share_the_blocks_and_both_get_them_all(tmp_path):
    both_at_work = threading.Barrier(2, timeout=60)

    def work(_):
        mine = []

        def compute(index):
            if not mine:
                both_at_work.wait()
            mine.append(index)
            return block(index)

        return share(tmp_path)("draws", 8, compute), mine

    with ThreadPoolExecutor(2) as pool:
        (first, by_first), (second, by_second) = pool.map(work, range(2))
    assert by_first[0] != by_second[0]
    np.testing.assert_array_equal(first, [block(index) for index in range(8)], strict=True)
    np.testing.assert_array_equal(first, second, strict=True)


def test_finished_blocks_survive_a_crash_and_the_unfinished_one_is_taken_over(tmp_path):
    def crash_at_3(index):
        if index == 3:
            raise SystemExit
        return block(index)

    with pytest.raises(SystemExit):
        share(tmp_path)("draws", 6, crash_at_3)
    computed = []
    blocks = share(tmp_path)("draws", 6, lambda index: computed.append(index) or block(index))
    assert computed == [4, 5, 3]
    np.testing.assert_array_equal(blocks, [block(index) for index in range(6)])


def test_sharing_starts_when_the_folder_is_made(tmp_path):
    late = share(tmp_path / "blocks")
    assert late("nulls", 1, lambda _: "alone") == ["alone"]
    (tmp_path / "blocks").mkdir()
    assert late("draws", 1, lambda _: "shared") == ["shared"]
    joiner = share(tmp_path / "blocks")
    assert [joiner(stage, 1, lambda _: "again") for stage in ("nulls", "draws")] == [["again"], ["shared"]]


def test_stages_of_one_name_are_kept_apart(tmp_path):
    for _ in range(2):
        stages = share(tmp_path)
        assert stages("nulls", 1, lambda _: np.array([1])) == [1]
        assert stages("nulls", 1, lambda _: np.array([2])) == [2]


ARRAYS = numpy_strategies.arrays(st.sampled_from([np.float32, np.uint64, np.bool_]), numpy_strategies.array_shapes())
LEAVES = st.one_of(
    ARRAYS,
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(),
    st.text(),
    st.floats(width=32).map(np.float32),
    st.just(Spec(k=(2, 5), polynomial=[1])),
)


def holders(values):
    return st.one_of(
        st.lists(values, max_size=3),
        st.tuples(values, values),
        st.dictionaries(st.integers() | st.text(), values, max_size=3),
        st.builds(Notice, st.text(), values),
    )


@given(st.recursive(LEAVES, holders, max_leaves=6))
def test_a_block_comes_back_with_its_types(tmp_path_factory, value):
    path = tmp_path_factory.getbasetemp() / "block.npz"
    save_block(path, value)
    with np.printoptions(floatmode="unique"):
        assert repr(load_block(path)) == repr(value)


def test_a_block_holds_no_objects_and_names_no_foreign_class(tmp_path):
    with pytest.raises(TypeError, match="set"):
        save_block(tmp_path / "block.npz", [{1}])
    with pytest.raises(ValueError, match="Object arrays"):
        save_block(tmp_path / "block.npz", np.array([None]))
    save_block(tmp_path / "block.npz", pytest.Mark("name", (), {}, _ispytest=True))
    with pytest.raises(TypeError, match="not one of Subtyper's"):
        load_block(tmp_path / "block.npz")
