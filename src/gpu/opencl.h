/* The OpenCL library, loaded when it is first asked for, and the devices that it offers. */
#ifndef GPU_OPENCL_H
#define GPU_OPENCL_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdbool.h>

/* clang-format off */
#define OPENCL_CALLS(CALL) \
    CALL(GetPlatformIDs) CALL(GetDeviceIDs) CALL(GetDeviceInfo) CALL(CreateContext) \
    CALL(ReleaseContext) CALL(CreateCommandQueue) CALL(ReleaseCommandQueue) CALL(Finish) \
    CALL(CreateBuffer) CALL(ReleaseMemObject) CALL(EnqueueFillBuffer) CALL(EnqueueWriteBuffer) \
    CALL(EnqueueReadBuffer) CALL(EnqueueCopyBuffer) CALL(CreateProgramWithSource) \
    CALL(CreateProgramWithBinary) CALL(BuildProgram) CALL(GetProgramInfo) \
    CALL(GetProgramBuildInfo) CALL(ReleaseProgram) CALL(CreateKernel) CALL(SetKernelArg) \
    CALL(EnqueueNDRangeKernel) CALL(ReleaseKernel)
/* clang-format on */

#define OPENCL_MEMBER(name) __typeof__(cl##name) *name; /* NOLINT(bugprone-macro-parentheses) */
struct opencl {
    OPENCL_CALLS(OPENCL_MEMBER)
};

/* NULL when there is no such library. It is the one that $D2NNC_OPENCL names, if that is set. */
const struct opencl *opencl_calls(void);
/* The device that gpu_list gives at an index. */
cl_device_id opencl_device(int index);
/* "CL_OUT_OF_RESOURCES", or NULL for a rare one. */
const char *opencl_error_name(cl_int error);

#endif
