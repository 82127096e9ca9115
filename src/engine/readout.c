/* Merging channels, and the signals of the classes. */
#include "engine/readout.h"

#include "base/numeric.h"

#define DARK 1e-36

static bool by_modulus(const struct design *design)
{
    return design->source.merge == MERGE_MODULUS && design->source.channel_count > 1;
}

static double weighted_sum(const struct design *design, const float *weight, const float *power,
                           size_t stride)
{
    double sum = 0;
    for (int channel = 0; channel < design->source.channel_count; channel++)
        sum += weight[channel] *
               (by_modulus(design) ? sqrtf(power[channel * stride]) : power[channel * stride]);
    return sum;
}

void readout_merge(const struct design *design, const float *weight, const float *power, int count,
                   float *reading)
{
    for (int i = 0; i < count; i++) {
        double sum = weighted_sum(design, weight, power + i, count);
        reading[i] = (float)(by_modulus(design) ? square(sum) : sum);
    }
}

void readout_merge_adjoint(const struct design *design, const float *weight, const float *power,
                           int count, const float *by_reading, float *by_power, double *by_weight)
{
    bool modulus = by_modulus(design);
    for (int i = 0; i < count; i++) {
        double by_sum =
            by_reading[i] * (modulus ? 2 * weighted_sum(design, weight, power + i, count) : 1);
        for (int channel = 0; channel < design->source.channel_count; channel++) {
            size_t at = (size_t)channel * count + i;
            double term = modulus ? sqrt(power[at] + DARK) : power[at];
            by_power[at] = (float)(by_sum * weight[channel] / (modulus ? 2 * term : 1));
            by_weight[channel] += by_sum * term;
        }
    }
}

void readout_signals(const struct design *design, const float *reading, struct signals *signals)
{
    for (int i = 0; i < design->class_count; i++)
        signals->plus[i] = signals->minus[i] = 0;
    for (int i = 0; i < design->detectors.count; i++) {
        const struct detector *detector = &design->detectors.list[i];
        (detector->sign < 0 ? signals->minus : signals->plus)[detector->class_index] += reading[i];
    }
}

void readout_scores(const struct design *design, const struct signals *signals, double *scores)
{
    for (int i = 0; i < design->class_count; i++) {
        scores[i] = signals->plus[i] - signals->minus[i];
        if (design->detectors.readout ==
            READOUT_DIFFERENTIAL) /* noise can make a reading negative */
            scores[i] /= fabs(signals->plus[i]) + fabs(signals->minus[i]) + DARK;
    }
}

int readout_winner(const double *scores, int count)
{
    int winner = 0;
    for (int i = 1; i < count; i++)
        if (scores[i] > scores[winner])
            winner = i;
    return winner;
}

bool readout_is_right(const struct design *design, int reading, int label)
{
    return shape_area(design->sensor.pixels) ||
           (design->detectors.list[reading].class_index == label &&
            design->detectors.list[reading].sign > 0);
}

double readout_right(const struct design *design, const float *reading, int label)
{
    double right = 0;
    for (int i = 0, count = design_readings(design); i < count; i++)
        right += readout_is_right(design, i, label) ? reading[i] : 0;
    return right;
}
