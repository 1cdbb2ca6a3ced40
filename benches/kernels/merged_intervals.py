def kernel(starts, lengths):
    intervals = sorted([(starts[k], starts[k] + lengths[k]) for k in range(len(starts))])
    merged = [intervals[0]]
    for start, stop in intervals:
        if start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(merged[-1][1], stop))
        else:
            merged.append((start, stop))
    return len(merged), sum([stop - start for start, stop in merged])
