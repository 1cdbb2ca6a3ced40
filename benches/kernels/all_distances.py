"""The shortest distances between all pairs of nodes, by Floyd and Warshall's method."""


def kernel(d):
    n = d.shape[0]
    for k in range(n):
        for i in range(n):
            for j in range(n):
                d[i, j] = min(d[i, j], d[i, k] + d[k, j])
