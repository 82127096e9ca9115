/* The ways in which a built unit differs from its design. */
#ifndef IR_ERRORS_H
#define IR_ERRORS_H

#include <stdbool.h>

/* These numbers seed the random draws, so a new kind goes last. */
enum error_kind {
    ERROR_LATERAL,
    ERROR_AXIAL,
    ERROR_ROTATION,
    ERROR_TILT,
    ERROR_INPUT_SHIFT,
    ERROR_DETECTOR_SHIFT,
    ERROR_SOURCE_TILT,
    ERROR_HEIGHT,
    ERROR_HEIGHT_SCALE,
    ERROR_BLUR,
    ERROR_INDEX,
    ERROR_WAVELENGTH,
    ERROR_OVERLAY,
    ERROR_ETCH_DEPTH,
    ERROR_CD_BIAS,
    ERROR_DETECTOR_NOISE,
    ERROR_SOURCE_CURVATURE,
    ERROR_COUNT
};

enum error_measure {
    MEASURE_LENGTH,
    MEASURE_ANGLE,
    MEASURE_SHARE,
    MEASURE_NUMBER,
    MEASURE_CURVATURE
};

struct error_info {
    const char *name; /* the attribute of <tolerances> */
    enum error_measure measure;
    bool sigma;     /* the size is a standard deviation, not a bound */
    bool placement; /* where a layer sits: can be swept layer by layer */
    bool fixed; /* the same in every unit, a perfect one too, so that training makes up for it */
};
extern const struct error_info error_info[ERROR_COUNT];

/* The size of each error: metres, radians or a share. `wavelength` is always a share. */
struct error_sizes {
    double size[ERROR_COUNT];
    /* Detector noise is a share of the light falling on the object (it was given as a power, and
     * divided by the source's), not of the light leaving it. */
    bool noise_is_power;
};

bool error_sizes_any(const struct error_sizes *sizes);
/* Whether the error is there, and differs from one unit to the next. */
bool error_varies(const struct error_sizes *sizes, enum error_kind kind);
bool error_sizes_vary(const struct error_sizes *sizes);

#endif
