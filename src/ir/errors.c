/* The table of errors. */
#include "ir/errors.h"

const struct error_info error_info[ERROR_COUNT] = {
    [ERROR_LATERAL] = {"lateral", MEASURE_LENGTH, false, true},
    [ERROR_AXIAL] = {"axial", MEASURE_LENGTH, false, true},
    [ERROR_ROTATION] = {"rotation", MEASURE_ANGLE, false, true},
    [ERROR_TILT] = {"tilt", MEASURE_ANGLE, false, true},
    [ERROR_INPUT_SHIFT] = {"input-shift", MEASURE_LENGTH, false, false},
    [ERROR_DETECTOR_SHIFT] = {"detector-shift", MEASURE_LENGTH, false, false},
    [ERROR_SOURCE_TILT] = {"source-tilt", MEASURE_ANGLE, false, false},
    [ERROR_HEIGHT] = {"height", MEASURE_LENGTH, true, false},
    [ERROR_HEIGHT_SCALE] = {"height-scale", MEASURE_SHARE, false, false},
    [ERROR_BLUR] = {"blur", MEASURE_LENGTH, true, false},
    [ERROR_INDEX] = {"index", MEASURE_NUMBER, false, false},
    [ERROR_WAVELENGTH] = {"wavelength", MEASURE_SHARE, false, false},
    [ERROR_OVERLAY] = {"overlay", MEASURE_LENGTH, false, false},
    [ERROR_ETCH_DEPTH] = {"etch-depth", MEASURE_SHARE, false, false},
    [ERROR_CD_BIAS] = {"cd-bias", MEASURE_LENGTH, false, false},
    [ERROR_DETECTOR_NOISE] = {"detector-noise", MEASURE_SHARE, true, false},
};

bool error_sizes_any(const struct error_sizes *sizes)
{
    for (int kind = 0; kind < ERROR_COUNT; kind++)
        if (sizes->size[kind] > 0)
            return true;
    return false;
}
