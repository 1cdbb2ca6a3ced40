/* OpenCL's loader, but every device says that it has no float64. */
#define CL_TARGET_OPENCL_VERSION 210
#include <CL/cl.h>
#include <dlfcn.h>

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info question, size_t size, void *answer,
                       size_t *needed) {
    __typeof__(clGetDeviceInfo) *real = dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), "clGetDeviceInfo");
    cl_int status = real(device, question, size, answer, needed);
    if (question == CL_DEVICE_DOUBLE_FP_CONFIG && answer) *(cl_device_fp_config *)answer = 0;
    return status;
}
