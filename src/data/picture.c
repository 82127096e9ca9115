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

/* The weights add up to photo->columns. Sums of whole values are exact. */
static double row_sum(const struct photo *photo, size_t row, size_t column, size_t columns)
{
    size_t olds = photo->columns;
    double sum = 0;
    for (size_t x = column * olds / columns; x * columns < (column + 1) * olds; x++)
        sum += photo->value[row * olds + x] * (double)overlap(x, olds, column, columns);
    return sum;
}

static void resample(const struct photo *photo, int white, struct shape shape, uint8_t *grey)
{
    size_t olds = photo->rows, rows = shape.rows, columns = shape.columns;
    double whole = (double)photo_area(photo) * white;
    for (size_t row = 0; row < rows; row++) {
        size_t top = row * olds / rows;
        for (size_t column = 0; column < columns; column++) {
            double sum = 0;
            for (size_t y = top; y * rows < (row + 1) * olds; y++)
                sum += row_sum(photo, y, column, columns) * (double)overlap(y, olds, row, rows);
            *grey++ = scale_grey(255 * (photo->negative ? whole - sum : sum) / whole, 1);
        }
    }
}

bool picture_load(const char *path, uint64_t page, struct photo *photo, struct diag *diag)
{
    if (!path_is_file(path))
        return diag_error(diag, IN_FILE(path), "name a picture; is this a link that leads nowhere?",
                          "there is no such picture");
    return photo_read(path, page, MAX_PICTURE_PIXELS, photo, diag);
}

struct range picture_range(const struct photo *photo)
{
    struct range range = {0};
    for (size_t i = 0; i < photo_area(photo) * photo->channels; i++)
        range_add(&range, photo->value[i]);
    return range;
}

struct tint picture_tint(const struct photo *photo)
{
    double sums[4] = {0};
    for (size_t i = 0; photo->channels == 3 && i < photo_area(photo); i++)
        colour_add(sums, photo->value + 3 * i);
    return colour_tint(sums);
}

void picture_make_grey(struct photo *photo)
{
    for (size_t i = 0; photo->channels == 3 && i < photo_area(photo); i++) {
        const float *rgb = photo->value + 3 * i;
        double grey = (299.0 * rgb[0] + 587.0 * rgb[1] + 114.0 * rgb[2]) / 1000;
        photo->value[i] = (float)(photo->floating ? grey : floor(grey + 0.5));
    }
    photo->channels = 1;
}

void picture_take(struct photo *photo, int white, struct shape shape, uint8_t *grey)
{
    picture_make_grey(photo);
    resample(photo, white, shape, grey);
}

/* One picture cannot show its depth, since a dim one of 12 bits is like a bright one of 10. */
static bool choose_white(const char *path, const struct photo *photo, int *white, struct diag *diag)
{
    struct range range = picture_range(photo);
    int known = *white;
    if (photo->floating && scale_holds(&range, 1))
        *white = 1;
    else if (!known && !photo->floating)
        *white = UINT16_MAX;
    if (scale_holds(&range, *white))
        return true;
    if (!scale_choose(&range, IN_FILE(path), white, diag))
        return false;
    if (known > 255)
        diag_warning(diag, IN_FILE(path), "take it at the camera settings of the training set",
                     "this picture has more bits than the training set, whose white was %d", known);
    return true;
}

bool picture_read(const char *path, int white, struct shape shape, uint8_t *grey, struct diag *diag)
{
    struct photo photo;
    if (!picture_load(path, 0, &photo, diag))
        return false;
    bool ok = photo.white || choose_white(path, &photo, &white, diag);
    if (ok)
        picture_take(&photo, photo.white ? photo.white : white, shape, grey);
    photo_free(&photo);
    return ok;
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
    struct photo photo = {pile->shape.columns, pile->shape.rows, 1,
                          .value = MEM_NEW(float, shape_area(pile->shape))};
    uint8_t *grey = mem_resize(NULL, pile->count, shape_area(shape));
    if (!grey || !photo.value) {
        photo_free(&photo);
        mem_free(grey);
        return diag_no_memory(diag);
    }
    for (size_t picture = 0; picture < pile->count; picture++) {
        const uint8_t *old = pile_picture(pile, picture);
        for (size_t i = 0; i < shape_area(pile->shape); i++)
            photo.value[i] = old[i];
        resample(&photo, 255, shape, grey + picture * shape_area(shape));
    }
    photo_free(&photo);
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
