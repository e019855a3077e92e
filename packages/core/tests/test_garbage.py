import gc

import pytest

from compilerkit_core.garbage import collector_paused


def test_the_outermost_block_restores_the_collector_even_after_an_error():
    gc.enable()
    with pytest.raises(ValueError), collector_paused():
        with collector_paused():
            pass
        assert not gc.isenabled()
        raise ValueError
    assert gc.isenabled()
