/* The input-to-detector matrix, and the cells that multiply it. With 2 `parts`, each lit cell has a
 * second row, which is i times its first, so that the product is a real one. */

/* Each sample is one lit cell, from the `first`. */
KERNEL show_cells(int samples, int area, int first, GLOBAL const int *lit, GLOBAL pair *cells)
{
    int sample = ITEM / area;
    if (sample < samples)
        cells[ITEM] = pair_of(ITEM % area == lit[first + sample] ? 1.0F : 0.0F, 0);
}

KERNEL keep_columns(int samples, int floats, int points, int parts, int first,
                    GLOBAL const float *values, GLOBAL float *matrix)
{
    int sample = ITEM / floats, at = ITEM % floats, imaginary = at / points % 2;
    if (sample >= samples)
        return;
    matrix += (first + sample) * parts * floats + at;
    matrix[0] = values[ITEM];
    if (parts == 2)
        matrix[floats] = imaginary ? values[ITEM - points] : -values[ITEM + points];
}

KERNEL pick_cells(int samples, int area, int lit_count, int parts, GLOBAL const int *lit,
                  GLOBAL const float *cells, GLOBAL float *picked)
{
    int cell = ITEM / parts, sample = cell / lit_count;
    if (sample < samples)
        picked[ITEM] = cells[2 * (sample * area + lit[cell % lit_count]) + ITEM % parts];
}
