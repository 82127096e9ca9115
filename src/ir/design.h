/* What was asked: a design with its presets merged and its defaults filled in. All values are SI.
 * Light travels along +z; x runs right and y up, seen from the detectors; row 0 is at the top. */
#ifndef IR_DESIGN_H
#define IR_DESIGN_H

#include "base/diag.h"
#include "base/mem.h"
#include "ir/errors.h"

#include <complex.h>
#include <stdint.h>

enum { MAX_CHANNELS = 16, MAX_LAYERS = 64, MAX_CLASSES = 256, MAX_PIXELS = 8192 };

struct vec2 {
    double x, y;
};
struct shape {
    int columns, rows;
};

static inline size_t shape_area(struct shape shape)
{
    return (size_t)shape.columns * (size_t)shape.rows;
}

enum task { TASK_CLASSIFY, TASK_IMAGE };
enum encoding { ENCODING_AMPLITUDE, ENCODING_INTENSITY, ENCODING_PHASE };
enum modulation { MODULATION_PHASE, MODULATION_AMPLITUDE, MODULATION_COMPLEX };
enum neuron_model { NEURON_PIXEL, NEURON_POINT };
enum readout { READOUT_SINGLE, READOUT_DIFFERENTIAL };
enum masks { MASKS_SHARED, MASKS_SEPARATE };
enum merge { MERGE_INTENSITY, MERGE_MODULUS };
enum weights { WEIGHTS_LEARNED, WEIGHTS_EQUAL };
enum schedule { SCHEDULE_LINEAR, SCHEDULE_CONSTANT };
enum loss { LOSS_SCE, LOSS_MSE };
enum sampling { SAMPLING_IMPORTANCE, SAMPLING_UNIFORM };
enum parameterization { PARAMETERIZATION_PERIODIC, PARAMETERIZATION_SIGMOID };
enum optical_model { OPTICS_AUTOMATIC, OPTICS_THIN, OPTICS_THICK };
enum process { PROCESS_IDEAL, PROCESS_PRINT, PROCESS_LITHOGRAPHY, PROCESS_SLM };
enum litho_method { LITHO_BINARY, LITHO_GREYSCALE };
enum tone { TONE_ETCHED, TONE_PROTECTED };
enum slm_sign { SIGN_RISING, SIGN_FALLING };
enum background { BACKGROUND_GRATING, BACKGROUND_FLAT, BACKGROUND_APERTURE };
enum fold { FOLD_MIRROR, FOLD_OWN };
enum flip { FLIP_NONE, FLIP_X, FLIP_Y, FLIP_XY }; /* FLIP_X and FLIP_Y are bits */
enum format {
    FORMAT_STL = 1 << 0,
    FORMAT_3MF = 1 << 1,
    FORMAT_PNG = 1 << 2,
    FORMAT_GDS = 1 << 3,
    FORMAT_BMP = 1 << 4,
    FORMAT_CSV = 1 << 5,
    FORMAT_SANTEC = 1 << 6,
    FORMAT_MEADOWLARK = 1 << 7,
    FORMAT_NPY = 1 << 8,
    FORMATS_PACKED = FORMAT_SANTEC | FORMAT_MEADOWLARK /* a code of PACKED_BITS in a colour */
};
enum { PACKED_BITS = 10 };

struct source_spec {
    int channel_count;
    double wavelength[MAX_CHANNELS];
    double waist, distance, power; /* 0 when not given */
    enum masks masks;
    enum merge merge;
    enum weights weights;
};

struct data_spec {
    const char *dataset, *path;   /* one is NULL */
    const char *targets;          /* task="image"; NULL for the input itself */
    long validation;              /* a count; -1 when a share or the default holds */
    double validation_share;      /* -1 when a count or the default holds */
    long train_limit, test_limit; /* 0 for all */
    int transpose;                /* 1, 0, or -1 for what the data set needs */
    bool invert;
};

struct input_spec {
    struct vec2 size;
    enum encoding encoding;
    double phase_range;
    double threshold; /* negative for none */
    double loss;      /* a kit's relief: a delay d leaves an amplitude of exp(-loss d) */
};

struct layers_spec {
    int count;
    struct shape pixels;
    double pitch; /* on the part */
    /* gap[0] is `first`, gap[count] is `last`; all between flat faces. */
    double gap[MAX_LAYERS + 1];
    enum modulation modulation;
    enum neuron_model model;
    bool bias;
};

struct detector {
    int class_index;
    int sign; /* 1 or -1 */
    struct vec2 centre, size;
    struct place place;
};

struct detectors_spec {
    struct vec2 size;
    double span;
    enum readout readout;
    int count; /* an automatic layout is made once the classes are known */
    struct detector *list;
};

/* A grid of touching cells about the axis, in place of detectors. With task="image" it is the
 * picture: by default the size of the object, with the pixels of the targets. */
struct sensor_spec {
    struct shape pixels; /* 0 x 0 when there is none */
    struct vec2 size;
};

enum head_type {
    HEAD_NONE,
    HEAD_FC,
    HEAD_2C2F_1,
    HEAD_LENET,
    HEAD_2C2F_64,
    HEAD_RESNET_50,
    HEAD_CUSTOM /* the children of <head> */
};
enum head_step_kind { STEP_DENSE, STEP_CONVOLUTION, STEP_POOL, STEP_NORMALIZE, STEP_RESIZE };
enum pooling { POOLING_MAX, POOLING_MEAN };

/* A child of <head>. A ReLU follows each dense layer and convolution (after its <normalize>, if
 * that comes next). The dense layer that gives the class scores is added at the end. */
struct head_step {
    enum head_step_kind kind;
    int features;                /* dense, convolution */
    int kernel, stride, padding; /* convolution, pool */
    enum pooling pooling;
    struct shape pixels; /* resize */
    struct place place;
};

struct head_spec {
    enum head_type type;
    int stages; /* 1 or 2; 0 when the engine chooses */
    int step_count;
    struct head_step *steps;
    size_t values; /* the numbers that it keeps in a model; set once the data are known */
};

/* For rate, scale and batch 0, and for any epochs a negative value, the engine chooses. */
struct train_spec {
    double epochs;
    int batch;
    double rate, scale;
    enum schedule schedule;
    enum loss loss;
    enum sampling sampling;
    double efficiency; /* 0 for no floor */
    enum parameterization parameterization;
    bool coarse;  /* training may start on a draft: a coarser grid, or hops of short reach */
    double exact; /* the share of the samples that follow the draft; 0 for the default */
    bool whiten;
};

/* The most by which a training image is varied, either way. */
struct augment_spec {
    double shift, stretch; /* shares of its side */
    double rotation;
};

struct tolerances_spec {
    bool present; /* the design has the element, or its presets brought errors */
    struct error_sizes errors;
    bool typical;              /* once the design is complete: some error is assumed */
    bool assumed[ERROR_COUNT]; /* taken from a preset */
    int trials;
    double accept; /* 0 for none; for task="image" a PSNR in dB */
};

struct material_spec {
    const char *name;                        /* NULL when only n and k were given */
    double n[MAX_CHANNELS], k[MAX_CHANNELS]; /* 1 and 0 for an SLM and for ideal masks */
    /* How they change with the wavelength L, as L dn/dL and L dk/dL. */
    double n_slope[MAX_CHANNELS], k_slope[MAX_CHANNELS];
};

struct print_spec {
    const char *printer; /* or NULL */
    double layer_height, first_layer;
    double base, frame;                  /* as asked: the back end rounds the base up */
    double least_pitch, distorted_pitch; /* fails below one, distorts below the other; or 0 */
    struct vec2 bed;                     /* or 0 */
    const char *technology;              /* "fdm", "resin", "polyjet", or NULL */
};

struct litho_spec {
    double thickness;
    enum litho_method method;
    const char *curve;
    double curve_unit; /* metres; 0 when not given (the table's header, or else um) */
    enum tone tone;
    bool mirror;
    double min_feature;
};

struct slm_place {
    int layer, frame; /* from 0 */
    int x, y;
    enum flip flip;
    struct vec2 carrier; /* periods in panel pixels; 0 for none */
    struct place place;
};

struct slm_spec {
    const char *device, *polarisation; /* or NULL */
    struct shape pixels;
    double pitch;
    int bits;
    double grey_2pi;            /* at the first channel */
    int turn_count;             /* the values that the design lists for it: 0, 1 or each channel */
    double turns[MAX_CHANNELS]; /* those values */
    enum slm_sign sign;
    const char *lut;
    double lut_unit; /* radians; 0 when not given (the table's header, or else rad) */
    const char *correction;
    double correction_wrap; /* 0 when not given */
    double incidence, zero_order;
    enum background background;
    enum fold fold;  /* what brings the beam from one layer to the next in the same frame */
    int place_count; /* 0, or one for each layer, in the layers' order */
    struct slm_place *places;
};

/* Where an element ("layers") or an attribute ("layers.pitch") was written. */
struct origin {
    const char *key;
    struct place place;
    struct origin *next;
};

struct design {
    struct arena arena; /* owns every pointer below */
    const char *path, *name;
    /* Read from a compiled folder. Its parts may exist already, so a rule about making them only
     * warns. */
    bool compiled;
    uint64_t seed;
    enum task task;
    struct source_spec source;
    struct data_spec data;
    struct input_spec input;
    struct layers_spec layers;
    struct detectors_spec detectors;
    struct sensor_spec sensor;
    struct head_spec head;
    int class_count; /* set once the data are known */
    struct train_spec train;
    struct augment_spec augment;
    double quantize_epochs, harden_epochs;
    long verify_samples; /* 0 for the default */
    enum optical_model verify_model;
    struct tolerances_spec tolerances;

    enum process process;
    struct material_spec material;
    int levels;       /* as asked; 0 for the process's default */
    unsigned formats; /* of enum format */
    bool kit;
    struct print_spec print;
    struct litho_spec litho;
    struct slm_spec slm;

    struct origin *origins;
};

void design_free(struct design *design);

/* Whether the user wrote `key`, in the file or with --set. */
bool design_given(const struct design *design, const char *key);
/* Where `key` was written; failing that its element, and failing that the file. */
struct place design_place(const struct design *design, const char *key);

/* Physical stacks: one, or one for each channel. Stack s is built for channel s. */
int design_stacks(const struct design *design);
int design_stack_of(const struct design *design, int channel);
double design_least_wavelength(const struct design *design);
double design_longest_wavelength(const struct design *design);
/* The z of a layer's flat face, counting from 0; `layers.count` gives the output plane. */
double design_z(const struct design *design, int layer);
/* A neuron as the beam sees it: shortened in x at oblique incidence. */
struct vec2 design_beam_pitch(const struct design *design);
/* Crosstalk bites where a panel's codes wrap. Whether it has any, and a carrier or a flatness map
 * puts the wraps of this layer elsewhere than its own phases do. */
bool design_moves_wraps(const struct design *design, int layer);
bool design_moves_any_wrap(const struct design *design);
/* Whether there is anything to harden against: errors that vary, or such wraps. */
bool design_hardens(const struct design *design);
/* The phase that a panel gives a channel, over what a fixed optical path would give it. */
double design_panel_dispersion(const struct design *design, int channel);
/* The readings that the output plane gives: one for each sensor cell or detector. */
int design_readings(const struct design *design);
bool design_augments(const struct design *design);
/* Whether an SLM's frames pass other light than their masks alone would: for those wraps, or for a
 * carrier. */
bool design_frames_matter(const struct design *design);
/* What the object passes for each grey. */
void input_transmission(const struct input_spec *input, float complex transmission[256]);

#endif
