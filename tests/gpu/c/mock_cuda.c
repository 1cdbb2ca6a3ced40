/* As much of the CUDA driver as pycc calls, against NVIDIA's header. It reads the names and the
 * parameters in PTX, but cannot run it: the one kernel that it launches is its own saxpy. */
#include <cuda.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

long modules, allocations, contexts, copied;
static int is_started, primary;

/* The host would crash on a device's address. */
#define FAR ((CUdeviceptr)1 << 56)
#define NEAR(address) ((char *)((address) - FAR))
#define IN_CONTEXT if (contexts != 1) return CUDA_ERROR_INVALID_CONTEXT

CUresult cuInit(unsigned flags) { return is_started = 1, flags ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS; }
CUresult cuGetErrorString(CUresult error, const char **text) { return *text = "the mock refuses", CUDA_SUCCESS; }
CUresult cuDeviceGet(CUdevice *device, int ordinal) { return *device = ordinal, is_started ? CUDA_SUCCESS : CUDA_ERROR_NOT_INITIALIZED; }
CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) { return *context = (CUcontext)&primary, CUDA_SUCCESS; }
CUresult cuCtxPushCurrent(CUcontext context) { return contexts += context == (CUcontext)&primary, CUDA_SUCCESS; }
CUresult cuCtxPopCurrent(CUcontext *context) { return contexts--, *context = (CUcontext)&primary, CUDA_SUCCESS; }
CUresult cuCtxSynchronize(void) { IN_CONTEXT; return CUDA_SUCCESS; }

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
    switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X:
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y: return *value = 1024, CUDA_SUCCESS;
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z: return *value = 64, CUDA_SUCCESS;
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X: return *value = INT32_MAX, CUDA_SUCCESS;
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y:
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z: return *value = 65535, CUDA_SUCCESS;
    default: return CUDA_ERROR_INVALID_VALUE;
    }
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
    *value = 1024;
    return attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t size) {
    IN_CONTEXT;
    if (size == 0 || size > 1 << 20) return size ? CUDA_ERROR_OUT_OF_MEMORY : CUDA_ERROR_INVALID_VALUE;
    *address = FAR + (CUdeviceptr)memset(malloc(size), 0xAB, size);
    return allocations++, CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr address) {
    IN_CONTEXT;
    return free(NEAR(address)), allocations--, CUDA_SUCCESS;
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t size) {
    IN_CONTEXT;
    return memcpy(NEAR(to), from, size), copied += size, CUDA_SUCCESS;
}

CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, size_t size) {
    IN_CONTEXT;
    return memcpy(to, NEAR(from), size), copied += size, CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
    IN_CONTEXT;
    *module = (CUmodule)image;
    return modules++, strstr(image, ".target sm_") ? CUDA_SUCCESS : CUDA_ERROR_INVALID_PTX;
}

/* A function is the text from its name on. */
CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    char *entry = strstr((char *)module, ".entry ") + strlen(".entry ");
    *function = (CUfunction)entry;
    return strncmp(entry, name, strlen(name)) || entry[strlen(name)] != '(' ? CUDA_ERROR_NOT_FOUND : CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned groups, unsigned groups_y, unsigned groups_z,
                        unsigned size, unsigned size_y, unsigned size_z, unsigned shared,
                        CUstream stream, void **arguments, void **extra) {
    IN_CONTEXT;
    char *text = (char *)function, *end = strchr(text, ')');
    if (strncmp(text, "saxpy", 5) || groups_y * groups_z * size_y * size_z != 1 || extra)
        return CUDA_ERROR_NOT_SUPPORTED;
    int64_t word[10] = {0};
    int count = 0;
    for (; (text = strstr(text + 1, ".param .")) && text < end && count < 10; count++)
        memcpy(&word[count], arguments[count], atoi(text + strlen(".param .u")) / 8);
    if (count != 10) return CUDA_ERROR_INVALID_VALUE;

    int64_t *error = (int64_t *)NEAR(word[0]), *x = word + 2, *y = word + 6;
    float a;
    memcpy(&a, &word[1], sizeof a);
    for (int64_t i = 0; i < groups * size && i < x[2]; i++) {
        if (i < y[2])
            *(float *)NEAR(y[0] + y[1] + i * y[3]) += a * *(float *)NEAR(x[0] + x[1] + i * x[3]);
        else if (!error[0])
            error[0] = 1, error[1] = i, error[2] = y[2];
    }
    return CUDA_SUCCESS;
}
