import gc

import pytest

from compilerkit_core.garbage import collector_paused, lasting_imports


def test_the_outermost_block_restores_the_collector_even_after_an_error():
    gc.enable()
    with pytest.raises(ValueError), collector_paused():
        with collector_paused():
            pass
        assert not gc.isenabled()
        raise ValueError
    assert gc.isenabled()


def test_only_what_exists_after_lasting_imports_is_hidden():
    try:
        with lasting_imports():
            before = [[]]
        after = [[]]
        seen = {id(item) for item in gc.get_objects()}
        assert (id(before) in seen, id(after) in seen) == (False, True)
    finally:
        gc.unfreeze()
