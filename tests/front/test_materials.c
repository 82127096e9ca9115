/* A material's index: formulas, tables, ranges, and refractiveindex.info's own files. */
#include "base/numeric.h"
#include "base/paths.h"
#include "base/text.h"
#include "front/presets.h"
#include "tests/support/support.h"

#include <stdio.h>
#include <string.h>

#define THZ(frequency) (SPEED_OF_LIGHT / ((frequency)*1e12))
#define OWN "kind: material\nrange: 400 nm to 2 um\n"

struct index {
    bool good;
    double n, k;
};

static struct index index_of(const char *name, double wavelength)
{
    struct preset material;
    struct index index = {0};
    index.good = preset_load(PRESET_MATERIAL, name, NULL, NOWHERE, &material, test_diag()) &&
                 preset_index(&material, wavelength, NOWHERE, &index.n, &index.k, test_diag());
    preset_free(&material);
    return index;
}

static void assert_index(const char *name, double wavelength, double n, double k, double within)
{
    struct index index = index_of(name, wavelength);
    ck_assert_msg(index.good && fabs(index.n - n) <= within && fabs(index.k - k) <= within,
                  "%s gives %.9g + %.9gi\n%s", name, index.n, index.k, test_messages());
}

START_TEST(presets_give_published_values)
{
    assert_index("veroblackplus", THZ(0.4), 1.7227, 0.0311, 0);
    assert_index("fused-silica", 587.5618e-9, 1.45846, 0, 1e-5);
    assert_index("bk7", 587.5618e-9, 1.51680, 0, 1e-5);
    assert_index("ip-s", THZ(0.4), 1.613, 0.029, 1e-9);
    assert_index("silicon", THZ(1), 3.416, 0, 1e-4);
    assert_index("pmma", THZ(1), 1.60, 1400 * THZ(1) / (4 * M_PI), 1e-12);
    ck_assert_str_eq(test_messages(), "");
}
END_TEST

START_TEST(no_material_reaches_past_its_data)
{
    struct preset_list list;
    ck_assert(preset_list_load(&list, test_diag()));
    for (const struct preset *at = list.presets; at->kind == PRESET_MATERIAL; at++) {
        struct diag quiet = {0};
        double n = 0, k = 0;
        for (int end = 0; end < 2; end++) {
            double wavelength = end ? at->longest : at->shortest;
            ck_assert(preset_index(at, wavelength, NOWHERE, &n, &k, &quiet));
            ck_assert_msg(n > 1.3 && n < 4.2 && k >= 0 && k < 0.1, "%s", at->name);
            ck_assert(
                !preset_index(at, wavelength * (end ? 1.001 : 0.999), NOWHERE, &n, &k, &quiet));
        }
        diag_free(&quiet);
    }
    preset_list_free(&list);
    ck_assert(!index_of("fused-silica", 10.6e-6).good);
    assert_message("10.6 um is outside the range of fused-silica, whose data cover 210 nm to "
                   "3.71 um, 2.4 THz to 6 THz");
    ck_assert(index_of("veroblackplus", THZ(0.3)).good);
    assert_message("warning: veroblackplus was measured at 0.7495 mm (0.4 THz) only");
}
END_TEST

/* Each worked by hand at 2 um. */
START_TEST(the_nine_formulas_are_those_of_the_manual)
{
    const struct {
        const char *coefficients;
        double n;
    } cases[] = {{"1 3 0.5 1 3", sqrt(2 + 12 / 3.75 - 4 / 5.0)},
                 {"1 3 0.5 1 3", sqrt(2 + 12 / 3.5 + 4)},
                 {"1 0.5 2 4 -3", sqrt(3.5)},
                 {"1 3 1 0.5 2 1 2 9 0.5 0.25 3", sqrt(1 + 6 / 3.75 + 4 + 2)},
                 {"1 0.5 -2 4 -4", 1.375},
                 {"0.1 2 4.25 1 10.25", 1.7},
                 {"1 3.972 15.776784 0.01 0.001 0.0001", 3.0624},
                 {"0.1 0.15 1 0.05", 2},
                 {"1 3 1 6 0.5 0.75", sqrt(5)}};
    char text[200];
    (void)snprintf(text, sizeof text, OWN "formula: %d\ncoefficients: %s\n", _i + 1,
                   cases[_i].coefficients);
    assert_index(scratch_text("m.yaml", text), 2e-6, cases[_i].n, 0, 1e-12);
}
END_TEST

START_TEST(a_table_may_be_in_any_unit_and_order)
{
    static const char *const tables[][2] = {
        {"t.csv", "wavelength (um),n,k\n400,1.5,0.01\n600,1.7,0.03\n"},
        {"t.csv", "Resin 4\r\n\r\nk;n;lambda [mm]\r\n0,03;1,7;0,6\r\n0,01;1,5;0,4\r\n"},
        {"t.txt", "# GHz n k\n0 0 0\n499.584916 1.5 0.01\n699.584916 1.7 0.03\n"},
        {"t.tsv", "wavenumber (cm-1)\tn\talpha (1/cm)\n20\t1.6\t5.02654825\n30\t1\t9\n"},
        {"t.csv", "um,n,k\n400,1.498,0.01\n600,1.7,0.03\n400,1.502,0.01\n"},
        {"t.yaml", "kind: material\ntable: |\n  mm n\n  0.4 1.5\n  0.6 1.7\nloss: 2.18300 dB/mm\n"},
        {"t.yml", "DATA:\n  - type: tabulated k\n    data: |\n      100 0.02\n      900 0.02\n"
                  "  - type: formula 5\n    range: 400 600\n    coefficients: 1.6\n"
                  "PROPERTIES:\n  type: other\n  coefficients: 9\n"}};
    assert_index(scratch_text(tables[_i][0], tables[_i][1]), 500e-6, 1.6, 0.02, 1e-6);
    ck_assert_str_eq(test_messages(), "");
}
END_TEST

static const struct {
    const char *text;
    double wavelength, n, k;
} exports[] = {
    {"frequency (THz),eps real,eps imag\n0.3,2.5599,0.032\n0.5,2.5599,0.032\n", THZ(0.4), 1.6,
     0.01},
    {"THz,\u03b5\u2033,\u03b5\u2032\n0.3,0.032,2.5599\n0.5,0.032,2.5599\n", THZ(0.4), 1.6, 0.01},
    {"THz,Re(epsilon_r),Im(epsilon_r)\n0.3,2.5599,0.032\n0.5,2.5599,0.032\n", THZ(0.4), 1.6, 0.01},
    {"index,GHz,Dk,Df\n1,300,2.5599,0.0125005\n2,500,2.5599,0.0125005\n", THZ(0.4), 1.6, 0.01},
    {"THz,n,loss tangent\n0.3,1.6,0.0125005\n0.5,1.6,0.0125005\n", THZ(0.4), 1.6, 0.01},
    {"THz,eps real,eps imag,n error,n\n0.3,2.56,0.032,0.1,1.6\n0.5,2.56,0.032,0.1,1.6\n", THZ(0.4),
     1.6, 0.01},
    {"nm,eps1,eps2\n500,-8.96,1.2\n700,-8.96,1.2\n", 600e-9, 0.2, 3},
    {"freq     ,ref_ind  ,kappa    ,thickness,\n+3.0e+011,+1.62e+000,+1.0e-002,+2.0e-003,\n"
     "+4.0e+011,+1.61e+000,+1.2e-002,         ,\n+5.0e+011,+1.60e+000,+1.4e-002,         ,\n",
     THZ(0.4), 1.61, 0.012},
    {"THz,n,k,thickness\n0.3,1.62,0.01,\n0.5,1.6,0.014,2\n", THZ(0.4), 1.61, 0.012},
    {"wl,n\n0.5,1.53\n0.7,1.51\n\nwl,k\n0.5,1e-6\n0.7,3e-6\n", 600e-9, 1.52, 2e-6},
    {"nm\tk\n400\t0\n800\t4e-6\nIndex\num\tn\n0.5\t1.53\n0.7\t1.51\n", 600e-9, 1.52, 2e-6}};

START_TEST(what_instruments_and_databases_export_is_read)
{
    assert_index(scratch_text("t.csv", exports[_i].text), exports[_i].wavelength, exports[_i].n,
                 exports[_i].k, 1e-7);
    ck_assert_str_eq(test_messages(), "");
}
END_TEST

static const char *const bad_materials[][3] = {
    {"t.csv", "0.4,1.5,0\n0.7,1.5,0\n", "no heading gives the unit"},
    {"t.csv", "freq,n\n0.3,1.5\n0.5,1.5\n", "no heading gives the unit"},
    {"t.csv", "wl,n\n400,1.5\n700,1.5\n", "no heading gives the unit"},
    {"t.csv", "nm,n,k\n400,1.5,0\n700,1.5,\n", ":3: error: column 3 has no value"},
    {"t.csv", "nm,n\n400,1.5\n700,1.5\nnm,n\n400,1.6\n", ":5: error: a second table starts"},
    {"t.csv", "nm,k\n400,0\n700,0\n", "this table has no n"},
    {"t.csv", "nm,n,k\n400,1.5,0.1\n700,1.5,-0.01\n", "would be gain: -0.01 on line 3"},
    {"t.csv", "nm,n,alpha\n400,1.5,1\n700,1.5,1\n", "has no unit of power loss"},
    {"t.csv", "nm,n\n-400,1.5\n700,1.5\n", ":2: error: a wavelength or frequency must be above 0"},
    {"m.yaml", "kind: material\nn: 1.5\n", "does not say where its n holds"},
    {"m.yaml", OWN "n: 1.5\nk: -0.1\n", ":4: error: a negative k would be gain"},
    {"m.yaml", OWN "n: 1,5\n", ":3: error: n takes a number"},
    {"m.yaml", OWN "n: 1.5\nk: 0\nloss: 1 /cm\n", "give k in one way at most"},
    {"m.yaml", OWN "formula: polynomial\ncoefficients: -2\n", "gives no real, positive n"},
    {"m.yaml", OWN "formula: retro\ncoefficients: 1 2 3 4 5\n", "up to 4 numbers"},
    {"m.yaml", "kind: material\ntable: |\n  nm n k\n  400 1.5 0\n  700 1.5\n",
     ":5: error: this row must have 3 numbers"},
    {"m.yml", "DATA:\n  - type: formula 1\n    coefficients: 1\n", "does not say where it holds"}};

START_TEST(a_bad_material_is_refused_with_the_cause)
{
    ck_assert(!index_of(scratch_text(bad_materials[_i][0], bad_materials[_i][1]), 500e-9).good);
    assert_message(bad_materials[_i][2]);
}
END_TEST

START_TEST(a_missing_k_is_zero_with_a_warning)
{
    const char *path = scratch_text("m.yaml", OWN "n: 1.5\ntable: |\n  um k\n  1 0.25\n  2 0.25\n");
    assert_index(path, 500e-9, 1.5, 0, 0);
    assert_message("m has no k at 500 nm");
    assert_index(scratch_text("t.csv", "THz,n\n0.3,1.5\n0.5,1.5\n"), THZ(0.4), 1.5, 0, 0);
    assert_message("t has no k at 0.7495 mm");
}
END_TEST

/* A row is a file, a wavelength in micrometres, n and k; either may be "none". */
static void check_expected(const char *folder, char *const *field)
{
    double micrometres = 0, n = 0, k = 0;
    ck_assert(text_number(field[1], false, &micrometres));
    bool has_n = text_number(field[2], false, &n);
    ck_assert(text_number(field[3], false, &k) || strcmp(field[3], "none") == 0);
    char *path = path_join(folder, field[0]);
    size_t said = strlen(test_messages());
    struct index index = index_of(path, micrometres * 1e-6);
    mem_free(path);
    if (!has_n || k < 0)
        ck_assert(!index.good && strstr(test_messages() + said, has_n ? "negative k" : "has no n"));
    else
        ck_assert_msg(index.good && fabs(index.n - n) < (n < 1.1 ? 6e-9 : 6e-7) &&
                          fabs(index.k - k) <= 6e-4 * k,
                      "%s gives %.9g + %.9gi", field[0], index.n, index.k);
}

START_TEST(the_databases_files_give_the_expected_values)
{
    const char *folder = outside("formats/refractiveindex");
    if (!folder)
        return;
    struct text_rows *rows =
        text_rows_open(outside("formats/refractiveindex/expected.tsv"), 1 << 20, test_diag());
    ck_assert_ptr_nonnull(rows);
    int checked = 0;
    for (struct text_row row; text_rows_next(rows, &row);) {
        ck_assert_int_eq(row.count, 4);
        if (row.line > 1)
            check_expected(folder, row.field);
        checked += row.line > 1;
    }
    ck_assert(text_rows_close(rows) && checked >= 30);
}
END_TEST

static const char *const origins[][2] = {
    {"bk7", "specs/schott/optical/N-BK7.yml"},
    {"fused-silica", "main/SiO2/nk/Malitson.yml"},
    {"germanium", "main/Ge/nk/Burnett.yml"},
    {"hdpe", "organic/(C2H4)n - polyethylene/nk/Smith.yml"},
    {"ip-dip", "other/resists/Nanoscribe IP-Dip/nk/Mavrona-cured.yml"},
    {"ip-s", "other/resists/Nanoscribe IP-S/nk/Mavrona-cured.yml"},
    {"kapton", "other/commercial polymers/Kapton/nk/Sahin.yml"},
    {"pdms", "organic/(C2H6OSi)n - polydimethylsiloxane/nk/Schneider-Sylgard184.yml"},
    {"pmma", "organic/(C5H8O2)n - poly(methyl methacrylate)/nk/Beadie.yml"},
    {"rutile", "main/TiO2/nk/Devore-o.yml"},
    {"silicon", "main/Si/nk/Edwards.yml"},
    {"silicon-nitride", "main/Si3N4/nk/Luke.yml"},
    {"su-8-2000", "other/resists/Microchem SU-8 2000/nk/specs.yml"},
    {"su-8-3000", "other/resists/Microchem SU-8 3000/nk/specs.yml"},
    {"titania", "main/TiO2/nk/Sarkar.yml"},
    {"tpx", "organic/(C6H12)n - polymethylpentene/nk/Smith.yml"},
    {"yag", "main/Y3Al5O12/nk/Hrabovsky.yml"},
    {"zinc-selenide", "main/ZnSe/nk/Connolly.yml"}};

START_TEST(a_preset_follows_the_data_that_it_cites)
{
    const char *folder = outside("formats/refractiveindex/");
    if (!folder)
        return;
    struct preset ours, theirs;
    struct diag quiet = {0};
    char *path = path_join(folder, origins[_i][1]);
    ck_assert(preset_load(PRESET_MATERIAL, origins[_i][0], NULL, NOWHERE, &ours, &quiet));
    ck_assert(preset_load(PRESET_MATERIAL, path, NULL, NOWHERE, &theirs, &quiet));
    int compared = 0;
    for (int i = 0; i < 200; i++) {
        double wavelength = theirs.shortest * pow(theirs.longest / theirs.shortest, i / 200.0);
        double n[2], k[2];
        if (!preset_index(&ours, wavelength, NOWHERE, &n[0], &k[0], &quiet))
            continue;
        ck_assert(preset_index(&theirs, wavelength, NOWHERE, &n[1], &k[1], &quiet));
        ck_assert_msg(fabs(n[0] - n[1]) < 0.005 && fabs(k[0] - k[1]) < 0.005,
                      "%s at %g m: %g + %gi, not %g + %gi", ours.name, wavelength, n[0], k[0], n[1],
                      k[1]);
        compared++;
    }
    ck_assert_int_gt(compared, 100);
    mem_free(path);
    diag_free(&quiet);
    preset_free(&ours);
    preset_free(&theirs);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, presets_give_published_values);
    tcase_add_test(tests, no_material_reaches_past_its_data);
    tcase_add_loop_test(tests, the_nine_formulas_are_those_of_the_manual, 0, 9);
    tcase_add_loop_test(tests, what_instruments_and_databases_export_is_read, 0, COUNT_OF(exports));
    tcase_add_loop_test(tests, a_table_may_be_in_any_unit_and_order, 0, 7);
    tcase_add_loop_test(tests, a_bad_material_is_refused_with_the_cause, 0,
                        COUNT_OF(bad_materials));
    tcase_add_test(tests, a_missing_k_is_zero_with_a_warning);
    tcase_add_test(tests, the_databases_files_give_the_expected_values);
    tcase_add_loop_test(tests, a_preset_follows_the_data_that_it_cites, 0, COUNT_OF(origins));
}
