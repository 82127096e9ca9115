/* The sum that ends a residual block. */

KERNEL sum_forward(int size, GLOBAL const float *input, GLOBAL const float *addend,
                   GLOBAL float *output, int rectify)
{
    if (ITEM >= size)
        return;
    float sum = input[ITEM] + addend[ITEM];
    output[ITEM] = rectify && sum <= 0 ? 0 : sum;
}

FUNCTION void pass_back(float slope, GLOBAL const float *term, GLOBAL float *by_term, int gated,
                        int added)
{
    if (gated && term[ITEM] <= 0)
        slope = 0;
    by_term[ITEM] = added ? by_term[ITEM] + slope : slope;
}

KERNEL sum_backward(int size, GLOBAL const float *by_output, GLOBAL const float *input,
                    GLOBAL float *by_input, int input_gated, int input_added,
                    GLOBAL const float *addend, GLOBAL float *by_addend, int addend_gated,
                    int addend_added)
{
    if (ITEM >= size)
        return;
    float slope = by_output[ITEM];
    pass_back(slope, input, by_input, input_gated, input_added);
    pass_back(slope, addend, by_addend, addend_gated, addend_added);
}
