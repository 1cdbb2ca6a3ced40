def kernel(weights, values, capacity):
    best = [[0] * (capacity + 1) for _ in range(len(weights) + 1)]
    for i in range(len(weights)):
        weight, value = int(weights[i]), int(values[i])
        for room in range(capacity + 1):
            best[i + 1][room] = best[i][room]
            if weight <= room:
                best[i + 1][room] = max(best[i][room], best[i][room - weight] + value)
    return best[-1][-1]
