/* Launches saxpy from a SPIR-V file, knowing only what docs/gpu.md says of its arguments. It prints
 * y after a good launch, and the error record after one in which y is too short. */
#define CL_TARGET_OPENCL_VERSION 210
#include <CL/cl.h>
#include <assert.h>
#include <stdio.h>

#define PASS(value) assert(!clSetKernelArg(kernel, position++, sizeof value, &value))
#define READ(buffer, to) assert(!clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof to, to, 0, NULL, NULL))

int main(int count, char **arguments) {
    static char code[1 << 20];
    size_t size = fread(code, 1, sizeof code, fopen(arguments[count - 1], "rb")), items = 4;
    cl_platform_id platform;
    cl_device_id device;
    assert(!clGetPlatformIDs(1, &platform, NULL));
    assert(!clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_program program = clCreateProgramWithIL(context, code, size, NULL);
    assert(!clBuildProgram(program, 1, &device, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "saxpy", NULL);

    float a = 2, x[] = {0, 1, 2, 3, 4, 5}, y[] = {10, 20, 30, 40};
    cl_long error[3] = {0};
    cl_mem record = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof error, error, NULL);
    cl_mem xs = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof x, x, NULL);
    cl_mem ys = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof y, y, NULL);
    for (cl_long length = 2; length <= 3; length++) {
        /* x[1::2][:length] and y[1:3] */
        cl_long offset = 4, wide = 8, narrow = 4, two = 2;
        cl_uint position = 0;
        PASS(record), PASS(a);
        PASS(xs), PASS(offset), PASS(length), PASS(wide);
        PASS(ys), PASS(offset), PASS(two), PASS(narrow);
        assert(!clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &items, 0, NULL, NULL));
        if (length == 2) READ(ys, y);
    }
    READ(record, error);
    printf("%g %g %g %g\n%ld %ld %ld\n", y[0], y[1], y[2], y[3], error[0], error[1], error[2]);
    return 0;
}
