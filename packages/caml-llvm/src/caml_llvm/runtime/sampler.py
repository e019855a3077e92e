"""Chooses the blocks that `Gc.Memprof` hears of: each allocated word has the same chance.

Allocation itself does nothing for this. The next sample is an address in the nursery, and once
the bumped pointer has passed it, a poll or the end of the segment finds the block that lies there.
"""

from caml_llvm.runtime import samples, state
from caml_llvm.runtime.machine import inline, leading_zeros, load, shift_right, unlikely
from caml_llvm.runtime.values import footprint

NEVER = 1 << 62
LONGEST_GAP = 1 << 50
LOG_BITS = 24
RATE_BITS = 56
CUSTOM = 2

rate: int = 0
"""-log2(1 - p) with `RATE_BITS` after the point, for a chance p; 0 while no profile samples."""
has_started: int = 0
holds: int = 0
"""Nothing is sampled during a callback, or while the nursery's pointer jumps."""
cursor: int = 0
"""The first block of the current segment that has not been considered."""
source: int = 0
seed: int = 0x2545F4914F6CDD1D


def _gap() -> int:
    """The bytes from one sampled word to the next, which are geometrically distributed."""
    global seed
    seed ^= seed << 13
    seed ^= shift_right(seed, 7)
    seed ^= seed << 17
    # The logarithm of a uniform fraction: each squaring gives one more of its bits.
    zeros = leading_zeros(seed)
    mantissa = shift_right(seed << zeros, 33)
    fraction = 0
    for _ in range(0, LOG_BITS, 1):
        mantissa = mantissa * mantissa >> 30
        fraction = 2 * fraction + (mantissa >> 31)
        mantissa >>= mantissa >> 31
    logarithm = (zeros + 1 << LOG_BITS) - fraction - 1
    return 8 * min((logarithm << RATE_BITS - LOG_BITS) // rate + 1, LONGEST_GAP)


def _consider(at: int, sampled: int, born: int) -> int:
    """Tracks the block with its header `at` if it has samples. Gives the first sample past it."""
    stop = at + footprint(load(at))
    count = 0
    while sampled < stop:
        # A custom block stands for memory outside the heap, which has no header.
        count += int(sampled > at or source != CUSTOM)
        sampled += _gap()
    if count > 0:
        samples.track(at + 8, count, source, born)
    return sampled


def catch_up() -> None:
    global cursor
    while state.sample_at < state.young_next:
        state.sample_at = _consider(cursor, state.sample_at, samples.BORN_YOUNG)
        cursor += footprint(load(cursor))
    cursor = state.young_next


@inline
def hold() -> None:
    global holds
    holds += 1
    if unlikely(state.sample_at != NEVER):
        catch_up()
        state.sample_at = NEVER


@inline
def release() -> None:
    """The distribution has no memory, so the distance to the next sample can be drawn anew."""
    global holds, cursor
    holds -= 1
    if unlikely(rate != 0) and holds == 0:
        cursor = state.young_next
        state.sample_at = cursor + _gap() - 8


def consider_old(at: int) -> None:
    if state.sample_at != NEVER:
        catch_up()
        _consider(at, at + _gap() - 8, samples.BORN_OLD)


def caml_sampler_hold() -> None:
    hold()


def caml_sampler_release() -> None:
    release()


def caml_sampler_set_rate(wanted: int) -> None:
    global rate, has_started
    hold()
    rate = wanted
    has_started = 1
    release()


def caml_sampler_set_source(number: int) -> None:
    """What the blocks from here on are for, as an `allocation_source`."""
    global source
    catch_up()
    source = number
