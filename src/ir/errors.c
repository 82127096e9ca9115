/* The table of errors. */
#include "ir/errors.h"

const struct error_info error_info[ERROR_COUNT] = {
    [ERROR_LATERAL] = {"lateral", .measure = MEASURE_LENGTH, .placement = true},
    [ERROR_AXIAL] = {"axial", .measure = MEASURE_LENGTH, .placement = true},
    [ERROR_ROTATION] = {"rotation", .measure = MEASURE_ANGLE, .placement = true},
    [ERROR_TILT] = {"tilt", .measure = MEASURE_ANGLE, .placement = true},
    [ERROR_INPUT_SHIFT] = {"input-shift", .measure = MEASURE_LENGTH},
    [ERROR_DETECTOR_SHIFT] = {"detector-shift", .measure = MEASURE_LENGTH},
    [ERROR_SOURCE_TILT] = {"source-tilt", .measure = MEASURE_ANGLE},
    [ERROR_HEIGHT] = {"height", .measure = MEASURE_LENGTH, .sigma = true},
    [ERROR_HEIGHT_SCALE] = {"height-scale", .measure = MEASURE_SHARE},
    [ERROR_BLUR] = {"blur", .measure = MEASURE_LENGTH, .sigma = true, .fixed = true},
    [ERROR_INDEX] = {"index", .measure = MEASURE_NUMBER},
    [ERROR_WAVELENGTH] = {"wavelength", .measure = MEASURE_SHARE},
    [ERROR_OVERLAY] = {"overlay", .measure = MEASURE_LENGTH},
    [ERROR_ETCH_DEPTH] = {"etch-depth", .measure = MEASURE_SHARE},
    [ERROR_CD_BIAS] = {"cd-bias", .measure = MEASURE_LENGTH},
    [ERROR_DETECTOR_NOISE] = {"detector-noise", .measure = MEASURE_SHARE, .sigma = true},
    [ERROR_SOURCE_CURVATURE] = {"source-curvature", .measure = MEASURE_CURVATURE},
};

bool error_sizes_any(const struct error_sizes *sizes)
{
    for (int kind = 0; kind < ERROR_COUNT; kind++)
        if (sizes->size[kind] > 0)
            return true;
    return false;
}

bool error_varies(const struct error_sizes *sizes, enum error_kind kind)
{
    return sizes->size[kind] > 0 && !error_info[kind].fixed;
}

bool error_sizes_vary(const struct error_sizes *sizes)
{
    for (int kind = 0; kind < ERROR_COUNT; kind++)
        if (error_varies(sizes, (enum error_kind)kind))
            return true;
    return false;
}
