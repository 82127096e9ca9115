/* report.html, read back by libxml2 and libpng. */
#include "tests/report/page.h"

#include "tests/support/support.h"

#include <libxml/parser.h>
#include <libxml/xpath.h>
#include <stdlib.h>
#include <string.h>

struct strbuf html;
static xmlDoc *page;
static xmlChar *answer;

static void forget(void)
{
    strbuf_free(&html);
    xmlFreeDoc(page);
    xmlFree(answer);
    page = NULL;
    answer = NULL;
}

const char *ask(const char *path)
{
    xmlXPathContext *context = xmlXPathNewContext(page);
    xmlXPathObject *result = xmlXPathEvalExpression((const xmlChar *)path, context);
    ck_assert_ptr_nonnull(result);
    xmlFree(answer);
    answer = xmlXPathCastToString(result);
    xmlXPathFreeObject(result);
    xmlXPathFreeContext(context);
    return (const char *)answer;
}

void expect(const char *path, const char *value)
{
    ck_assert_msg(strcmp(ask(path), value) == 0, "%s is \"%.900s\", not \"%s\"", path, answer,
                  value);
}

void expect_part(const char *path, const char *part)
{
    ck_assert_msg(strstr(ask(path), part), "no \"%s\" in %s: %.900s", part, path, answer);
}

void render(const struct run *run)
{
    forget();
    report_html(&run->report, &html);
    ck_assert(!html.failed);
    page = xmlReadMemory(html.data, (int)html.length, "report.html", NULL, XML_PARSE_NONET);
    ck_assert_ptr_nonnull(page);
    expect("count(//script | //link | //@src | //@href[not(starts-with(., 'data:'))])", "0");
    expect("count((//body//text() | //@*[name() != 'href'])[contains(., 'inf') or "
           "contains(., 'nan')])",
           "0");
    expect("//section[1]/@id", "verdict");
    expect_part("//*[@id='limits']", "nothing was measured");
}

void finish(struct run *run)
{
    forget();
    run_free(run);
}

struct image picture_at(const char *path)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const char *text = strchr(ask(path), ',');
    ck_assert_ptr_nonnull(text);
    ck_assert_uint_eq(strlen(++text) % 4, 0);
    struct strbuf bytes = {0};
    for (unsigned group = 0, bits = 0; *text && *text != '='; text++) {
        group = group << 6 | (unsigned)(strchr(digits, *text) - digits);
        bits += 6;
        if (bits >= 8) {
            bits -= 8;
            strbuf_append(&bytes, &(uint8_t){(uint8_t)(group >> bits)}, 1);
        }
    }
    struct image image = {0};
    ck_assert(
        image_read_png(scratch_file("picture.png", bytes.data, bytes.length), &image, test_diag()));
    strbuf_free(&bytes);
    image_make_grey(&image);
    return image;
}
