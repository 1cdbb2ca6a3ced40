"""Kernels whose work items part and meet again around barriers, beside an interpreter of groups."""

import pytest
from gpu import convoys

# In each, a part of the group jumps or fails near a branch or a loop that all of it takes.
JUMPS = {
    "returns_from_a_loop": """\
if n < 3:
    return
gpu.barrier()
if u % 2 == 0:
    for k in range(2):
        if a[i] > 2:
            return
        v = (v * 3 + own) % 101""",
    "returns_from_one_arm": """\
if u % 2 == 0:
    gpu.barrier()
    if a[i] > 2:
        return
    v += own
out[i] += 5""",
    "returns_from_both_arms": """\
if u > 2:
    gpu.barrier()
    if a[i] > 2:
        return
    v += own
else:
    gpu.barrier()
    if own % 3 == 0:
        return
    v += 7 // (int(a[i]) + n)""",
    "fails_before_the_group_returns": """\
gpu.barrier()
if a[u % 5] > 1:
    u = (u * 2 + 1) % 7
    v += int(a[own + u])
if u > 2:
    return
gpu.barrier()""",
    "raises_after_a_loop": """\
gpu.barrier()
u = abs(int(s[3])) % 7
gpu.barrier()
w = s[own]
gpu.barrier()
s[own] = 4
for _ in range(n):
    v ^= int(w)
if a[i] > 4:
    raise ValueError""",
    "continues": """\
for k in range(u):
    if k == n:
        continue
    gpu.barrier()
    v += k
    if a[i] > 2:
        continue
    v = (v * 3 + own) % 101""",
    "continues_from_one_arm": """\
for k in range(u):
    if k != n:
        gpu.barrier()
        if a[i] > 2:
            v += 2
            continue
        if own == 5:
            continue
    v = (v * 3 + own) % 101""",
    "returns_or_raises": """\
if n > 2:
    gpu.barrier()
    if a[i] < 9:
        out[i] += own
        return
    out[i] += 1
    raise ValueError""",
}
# In each, a value outlives the element that it came from.
READS = {
    "rotates": """\
gpu.barrier()
w = s[(own + 1) % 8]
gpu.barrier()
s[own] = 100
out[i] = w""",
    "rotates_in_a_branch": """\
if n > 2:
    gpu.barrier()
    w = s[(own + 1) % 8]
    gpu.barrier()
    s[own] = a[i]
    if w > 3:
        return
    v += int(w)""",
    "compares": """\
gpu.barrier()
v = 5 if s[own ^ 1] > 3 else 7
gpu.barrier()
s[own] = 0""",
    "keeps_it_through_a_loop": """\
w = s[own]
s[own] = 100
for k in range(n):
    out[i] ^= w + k""",
}
BODIES = JUMPS | READS


@pytest.fixture(scope="module")
def module():
    built, names = convoys.accepted(BODIES)
    assert names == list(BODIES)
    return built


@pytest.mark.parametrize("name", JUMPS)
def test_a_part_of_a_group_jumps_after_a_barrier(module, name):
    assert set(convoys.compare(module, name, JUMPS[name])) == {True, False}


@pytest.mark.parametrize("name", READS)
def test_an_element_is_read_once(module, name):
    assert False in convoys.compare(module, name, READS[name])


def test_random_kernels_with_barriers():
    bodies = convoys.random_bodies(50, 10)
    module, names = convoys.accepted(bodies)
    assert 1 < len(names) < 10
    outcomes = {it for name in names for it in convoys.compare(module, name, bodies[name])}
    assert outcomes == {True, False}
