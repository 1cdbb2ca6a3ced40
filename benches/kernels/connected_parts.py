def kernel(ends, count):
    neighbours = [[k] for k in range(count)]
    for edge in range(len(ends)):
        a, b = int(ends[edge, 0]), int(ends[edge, 1])
        neighbours[a].append(b)
        neighbours[b].append(a)
    seen = {-1}
    sizes = []
    for start in range(count):
        if start in seen:
            continue
        seen.add(start)
        stack, size = [start], 0
        while len(stack) > 0:
            size += 1
            for other in neighbours[stack.pop()]:
                if other not in seen:
                    seen.add(other)
                    stack.append(other)
        sizes.append(size)
    return len(sizes), max(sizes)
