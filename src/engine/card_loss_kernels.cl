/* The losses of loss.c and the likeness of picture.c. They are arranged so that no two near numbers
 * are subtracted, and no faint light is squared. */
#include "engine/card_terms.h"
#include "engine/terms.h"

#include "engine/card_parts.cl"

/* Of the scores times `gain`. `others` is the part of `sum` that is not the label's. */
struct softmax {
    float gain, top, sum, others;
    int label;
};

FUNCTION struct softmax softmax_of(LOCAL const float *scores, int count, float gain, int label)
{
    struct softmax softmax = {gain, gain * scores[0], 0, 0, label};
    for (int i = 1; i < count; i++)
        softmax.top = fmax(softmax.top, gain * scores[i]);
    for (int i = 0; i < count; i++) {
        float term = exp(gain * scores[i] - softmax.top);
        softmax.sum += term;
        softmax.others += i == label ? 0 : term;
    }
    return softmax;
}

FUNCTION float softmax_loss(struct softmax softmax, LOCAL const float *scores)
{
    float behind = softmax.top - softmax.gain * scores[softmax.label];
    return behind + log1p(softmax.others + expm1(-behind));
}

FUNCTION float softmax_slope(struct softmax softmax, LOCAL const float *scores, int i)
{
    return (i == softmax.label ? -softmax.others : exp(softmax.gain * scores[i] - softmax.top)) /
           softmax.sum;
}

/* The brightest class's own score is fixed, so it acts only by scaling the others. */
FUNCTION float brightest_slope(struct softmax softmax, LOCAL const float *scores, int count,
                               int brightest)
{
    float slope = 0;
    for (int i = 0; i < count; i++)
        slope -= i == brightest ? 0 : softmax_slope(softmax, scores, i) * scores[i];
    return softmax.gain == 0 ? 0 : slope / scores[brightest];
}

FUNCTION float differential_slope(pair light, int sign)
{
    float sum = fabs(light.re) + fabs(light.im), own = sign < 0 ? light.im : light.re;
    float other = sign < 0 ? light.re : light.im;
    return sum < (float)DARK_IMAGE ? 0
                                   : sign * (fabs(other) + copysign(1.0F, own) * other) / sum / sum;
}

/* The light on a class's positive and negative detectors. */
FUNCTION pair signals_of(GLOBAL const struct listed_detector *detectors, int count,
                         GLOBAL const float *reading, int class_index)
{
    pair light = pair_of(0, 0);
    for (int i = 0; i < count; i++)
        if (detectors[i].class_index == class_index)
            light = plus(light,
                         detectors[i].sign < 0 ? pair_of(0, reading[i]) : pair_of(reading[i], 0));
    return light;
}

/* A group for each sample. `in` has detectors' readings; or, if `scored`, a head's scores. `out`
 * may be the same. */
KERNEL classes_loss(struct readout_terms terms, struct chunk chunk,
                    GLOBAL const struct ticket *tickets,
                    GLOBAL const struct listed_detector *detectors, int scored, float scale,
                    GLOBAL const float *in, GLOBAL float *out, GLOBAL struct digest *digests)
{
    LOCAL_ARRAY float scores[CARD_CLASSES];
    LOCAL_ARRAY pair light[CARD_CLASSES];
    GLOBAL const struct ticket *ticket = tickets + chunk.ticket + GROUP_INDEX;
    int row = chunk.row + GROUP_INDEX, at = row * (scored ? terms.classes : terms.readings);
    int count = scored ? terms.classes : terms.detectors, brightest = 0;
    int differential = !scored && terms.differential, relative = !scored && !differential;
    for (int i = MEMBER; i < terms.classes; i += GROUP) {
        pair own = scored ? pair_of(in[at + i], 0) : signals_of(detectors, count, in + at, i);
        light[i] = own;
        scores[i] = (own.re - own.im) /
                    (differential ? fabs(own.re) + fabs(own.im) + (float)DARK_POWER : 1);
    }
    BARRIER();
    if (MEMBER >= count)
        return;
    for (int i = 1; i < terms.classes; i++)
        brightest = fabs(scores[i]) > fabs(scores[brightest]) ? i : brightest;
    float most = fabs(scores[brightest]);
    float gain = !relative ? scale : most < (float)DARK_IMAGE ? 0 : scale / most;
    struct softmax softmax = softmax_of(scores, terms.classes, gain, ticket->label);
    if (MEMBER == 0)
        digests[row].loss = softmax_loss(softmax, scores);
    for (int i = MEMBER; i < count; i += GROUP) {
        int own = scored ? i : detectors[i].class_index, sign = scored ? 1 : detectors[i].sign;
        float slope = relative && own == brightest
                          ? brightest_slope(softmax, scores, terms.classes, brightest)
                          : softmax_slope(softmax, scores, own);
        out[at + i] = ticket->weight * gain * slope *
                      (differential ? differential_slope(light[own], sign) : sign);
    }
}

/* First the sum of squares, and the slopes that do not need it; and then the `rest`. */
KERNEL plane_loss(struct readout_terms terms, struct chunk chunk, int rest,
                  GLOBAL const struct ticket *tickets,
                  GLOBAL const struct listed_detector *detectors, GLOBAL const float *readings,
                  GLOBAL float *by_readings, GLOBAL struct digest *digests,
                  GLOBAL struct digest *sums)
{
    LOCAL_ARRAY float room[GROUP];
    struct part part = part_of(chunk, rest ? 1 : terms.parts);
    GLOBAL const struct ticket *ticket = tickets + chunk.ticket + part.sample;
    GLOBAL struct digest *digest = digests + part.row;
    float gain = digest->total < (float)DARK_IMAGE ? 0 : 1 / digest->total;
    float right = gain * digest->right, slope = 2 * ticket->weight * gain, area = 0, squares = 0;
    readings += part.row * terms.readings;
    by_readings += part.row * terms.readings;
    for (int i = MEMBER; i < terms.own; i += GROUP) {
        int wanted = detectors[i].class_index == ticket->label && detectors[i].sign > 0;
        area += wanted ? detectors[i].area : 0;
        if (rest)
            by_readings[i] = wanted ? -slope : 0;
    }
    area = group_sum(area, room);
    for (int i = terms.own + 1 + part.first; !rest && i < terms.readings; i += part.step) {
        float share = gain * readings[i];
        squares += share * share;
        by_readings[i] = slope * area * share;
    }
    squares = group_sum(squares, room);
    if (MEMBER == 0 && !rest)
        sums[part.index].squares = squares;
    if (MEMBER == 0 && rest) {
        by_readings[terms.own] = slope * (right - area * digest->squares);
        digest->loss = area * digest->squares - 2 * right + 1;
    }
}

/* The sums are taken about the window's first cell. */
FUNCTION float window_ssim(GLOBAL const float *target, GLOBAL const float *shown, float gain,
                           int columns, int rows, int stride)
{
    float a = 0, b = 0, aa = 0, bb = 0, ab = 0, count = columns * rows;
    for (int row = 0; row < rows; row++) {
        for (int i = row * stride; i < row * stride + columns; i++) {
            float wanted = target[i] - target[0], seen = gain * (shown[i] - shown[0]);
            a += wanted;
            b += seen;
            aa += wanted * wanted;
            bb += seen * seen;
            ab += wanted * seen;
        }
    }
    float degrees = fmax(count - 1, 1.0F), c1 = (float)SSIM_C1, c2 = (float)SSIM_C2;
    float variances = (aa + bb - (a * a + b * b) / count) / degrees;
    float covariance = (ab - a * b / count) / degrees;
    a = target[0] + a / count;
    b = gain * shown[0] + b / count;
    return (2 * a * b + c1) * (2 * covariance + c2) / ((a * a + b * b + c1) * (variances + c2));
}

/* This item's part of the mean over all windows. */
FUNCTION float some_ssim(GLOBAL const float *target, GLOBAL const float *shown, float gain,
                         int columns, int rows, struct part part)
{
    int wide = min((int)SSIM_WINDOW, columns), high = min((int)SSIM_WINDOW, rows);
    int across = columns - wide + 1, windows = across * (rows - high + 1);
    float sum = 0;
    for (int i = part.first; i < windows; i += part.step) {
        int at = i / across * columns + i % across;
        sum += window_ssim(target + at, shown + at, gain, wide, high, columns);
    }
    return sum / windows;
}

/* Readings are multiplied by this before they are squared. */
#define BRIGHTER 1e10F

KERNEL picture_sums(struct readout_terms terms, struct chunk chunk, GLOBAL const float *targets,
                    GLOBAL const float *readings, GLOBAL struct digest *sums)
{
    LOCAL_ARRAY float room[GROUP];
    struct part part = part_of(chunk, terms.parts);
    float squares = 0, shared = 0, wanted = 0;
    for (int i = part.first; i < terms.own; i += part.step) {
        float shown = BRIGHTER * readings[part.row * terms.readings + i];
        float target = targets[part.sample * terms.own + i];
        squares += shown * shown;
        shared += shown * target;
        wanted += target * target;
    }
    squares = group_sum(squares, room);
    shared = group_sum(shared, room);
    wanted = group_sum(wanted, room);
    if (MEMBER == 0) {
        sums[part.index].squares = squares;
        sums[part.index].shared = shared;
        sums[part.index].wanted = wanted;
    }
}

KERNEL picture_loss(struct readout_terms terms, struct chunk chunk,
                    GLOBAL const struct ticket *tickets, int columns, int training,
                    GLOBAL const float *targets, GLOBAL const float *readings,
                    GLOBAL float *by_readings, GLOBAL const struct digest *digests,
                    GLOBAL struct digest *sums)
{
    LOCAL_ARRAY float room[GROUP];
    struct part part = part_of(chunk, terms.parts);
    GLOBAL const struct digest *digest = digests + part.row;
    GLOBAL const float *target = targets + part.sample * terms.own;
    GLOBAL const float *shown = readings + part.row * terms.readings;
    float gain =
        digest->squares < (float)DARK_POWER ? 0 : digest->shared / digest->squares * BRIGHTER;
    float scale = digest->wanted > 0 ? 1 / digest->wanted : 0, error = 0;
    float slope = 2 * tickets[chunk.ticket + part.sample].weight * scale * gain;
    for (int i = part.first; i < terms.own; i += part.step) {
        float apart = gain * shown[i] - target[i];
        error += apart * apart;
        if (training)
            by_readings[part.row * terms.readings + i] = slope * apart;
    }
    error = group_sum(error, room);
    float ssim = training ? 0 : some_ssim(target, shown, gain, columns, terms.own / columns, part);
    ssim = group_sum(ssim, room);
    if (MEMBER == 0) {
        sums[part.index].loss = scale * error;
        sums[part.index].error = error / terms.own;
        sums[part.index].ssim = ssim;
    }
}
