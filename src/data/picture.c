/* Grey pictures. Pixels are flat cells, as they are in the optics, so a new pixel is the mean of
 * what it covers, by area. */
#include "data/picture.h"

#include "base/numeric.h"
#include "base/paths.h"

#include <string.h>

size_t picture_square_side(size_t area)
{
    size_t side = (size_t)llround(sqrt((double)area));
    return side * side == area ? side : 0;
}

struct shape picture_within(struct shape shape, int side)
{
    double factor = (double)side / MAX(shape.columns, shape.rows);
    if (factor >= 1)
        return shape;
    return (struct shape){MAX(1, (int)lround(shape.columns * factor)),
                          MAX(1, (int)lround(shape.rows * factor))};
}

/* The overlap of old cell `old` of `olds` with new cell `cell` of `cells`, where an old cell is
 * `cells` long and a new one is `olds` long. */
static uint64_t overlap(uint64_t old, uint64_t olds, uint64_t cell, uint64_t cells)
{
    return MIN((old + 1) * cells, (cell + 1) * olds) - MAX(old * cells, cell * olds);
}

/* The weights add up to image->columns. */
static uint64_t row_sum(const struct image *image, size_t row, size_t column, size_t columns)
{
    size_t olds = image->columns;
    uint64_t sum = 0;
    for (size_t x = column * olds / columns; x * columns < (column + 1) * olds; x++)
        sum += image->sample[row * olds + x] * overlap(x, olds, column, columns);
    return sum;
}

static void resample(const struct image *image, struct shape shape, uint8_t *grey)
{
    size_t olds = image->rows, rows = shape.rows, columns = shape.columns;
    uint64_t whole = (uint64_t)olds * image->columns * (image->bits == 16 ? 257 : 1);
    for (size_t row = 0; row < rows; row++) {
        size_t top = row * olds / rows;
        for (size_t column = 0; column < columns; column++) {
            uint64_t sum = 0;
            for (size_t y = top; y * rows < (row + 1) * olds; y++)
                sum += row_sum(image, y, column, columns) * overlap(y, olds, row, rows);
            *grey++ = (uint8_t)((sum + whole / 2) / whole);
        }
    }
}

bool picture_read(const char *path, struct shape shape, uint8_t *grey, struct diag *diag)
{
    struct image image;
    if (!path_is_file(path))
        return diag_error(diag, IN_FILE(path),
                          "name a PNG file; is this a link that leads nowhere?",
                          "there is no such picture");
    if (!image_read_png_within(path, MAX_PICTURE_PIXELS, &image, diag))
        return false;
    image_make_grey(&image);
    resample(&image, shape, grey);
    image_free(&image);
    return true;
}

bool picture_is_black(const uint8_t *grey, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (grey[i])
            return false;
    return true;
}

void picture_invert(uint8_t *grey, size_t count)
{
    for (size_t i = 0; i < count; i++)
        grey[i] = 255 - grey[i];
}

bool pile_resample(struct pile *pile, struct shape shape, struct diag *diag)
{
    if (!pile->count || (shape.columns == pile->shape.columns && shape.rows == pile->shape.rows))
        return true;
    if (!pile_fits(pile->count, shape, NOWHERE, diag))
        return false;
    struct image image;
    uint8_t *grey = mem_resize(NULL, pile->count, shape_area(shape));
    if (!grey || !image_new(&image, pile->shape.columns, pile->shape.rows, 1, 8)) {
        mem_free(grey);
        return diag_no_memory(diag);
    }
    for (size_t picture = 0; picture < pile->count; picture++) {
        const uint8_t *old = pile_picture(pile, picture);
        for (size_t i = 0; i < shape_area(pile->shape); i++)
            image.sample[i] = old[i];
        resample(&image, shape, grey + picture * shape_area(shape));
    }
    image_free(&image);
    mem_free(pile->grey);
    pile->grey = grey;
    pile->shape = shape;
    pile->capacity = pile->count;
    return true;
}

bool pile_transpose(struct pile *pile, struct diag *diag)
{
    size_t rows = pile->shape.rows, columns = pile->shape.columns;
    uint8_t *old = mem_alloc(rows, columns);
    if (!old)
        return diag_no_memory(diag);
    for (size_t picture = 0; picture < pile->count; picture++) {
        uint8_t *grey = pile_picture(pile, picture);
        memcpy(old, grey, rows * columns);
        for (size_t row = 0; row < rows; row++)
            for (size_t column = 0; column < columns; column++)
                grey[column * rows + row] = old[row * columns + column];
    }
    mem_free(old);
    pile->shape = (struct shape){(int)rows, (int)columns};
    return true;
}
