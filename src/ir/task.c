/* The table of tasks. */
#include "ir/task.h"

const struct task_info task_info[] = {
    [TASK_CLASSIFY] = {"classify", "classifier", .has_classes = true,
                       .merit = {"accuracy", "Accuracy", "accuracy", 100, "%", "points",
                                 .is_share = true, .slack = 0.02}},
    [TASK_IMAGE] = {"image", "imager", .has_pictures = true,
                    .merit = {"PSNR", "PSNR", "psnr", 1, "dB", "dB", .slack = 1}},
};
