// The kernels of classics.py, as a C programmer writes them: 32-bit indices, and no checks.

#define TILE 16
#define GROUP 256
#define BINS 256

kernel void saxpy(float a, global const float *x, global float *y, int n) {
    int i = get_global_id(0);
    if (i < n) y[i] = a * x[i] + y[i];
}

kernel void stencil(global const float *u, global float *out, int n) {
    int j = get_global_id(0), i = get_global_id(1);
    if (0 < i && i < n - 1 && 0 < j && j < n - 1) {
        int at = i * n + j;
        out[at] = 0.25f * (u[at - n] + u[at + n] + u[at - 1] + u[at + 1]);
    }
}

kernel void matmul(global const float *a, global const float *b, global float *c, int n) {
    local float left[TILE][TILE], right[TILE][TILE];
    int x = get_local_id(0), y = get_local_id(1);
    int j = get_global_id(0), i = get_global_id(1);
    float total = 0;
    for (int start = 0; start < n; start += TILE) {
        left[y][x] = i < n && start + x < n ? a[i * n + start + x] : 0;
        right[y][x] = start + y < n && j < n ? b[(start + y) * n + j] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++) total += left[y][k] * right[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i < n && j < n) c[i * n + j] = total;
}

kernel void reduce_sum(global const float *x, volatile global uint *out, int n) {
    local float partial[GROUP];
    int i = get_global_id(0), own = get_local_id(0);
    partial[own] = i < n ? x[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int step = get_local_size(0) / 2; step > 0; step /= 2) {
        if (own < step) partial[own] += partial[own + step];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (own == 0) {
        uint guess, found = *out;
        do {
            guess = found;
            found = atomic_cmpxchg(out, guess, as_uint(as_float(guess) + partial[0]));
        } while (found != guess);
    }
}

kernel void histogram(global const float *x, global int *counts, int n) {
    int i = get_global_id(0);
    if (i < n) atomic_add(&counts[(int)(x[i] * BINS)], 1);
}
