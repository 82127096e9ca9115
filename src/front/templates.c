/* The commented designs that `d2nnc init` prints. */
#include "front/front.h"

#include "base/text.h"

#define OPENING(name, what)                                                                        \
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"                                                 \
    "<!-- " what "\n"                                                                              \
    "     Check it:   d2nnc check design.xml\n"                                                    \
    "     Compile it: d2nnc design.xml -o layers/\n"                                               \
    "     Every element is described in `man 5 d2nnc-design`. -->\n"                               \
    "<design version=\"1\" name=\"" name "\" seed=\"1\">\n"

#define DATA                                                                                       \
    "  <!-- This sample comes with the program. For your own pictures give path=\"FOLDER\",\n"     \
    "       with a subfolder of pictures for each class. -->\n"                                    \
    "  <data dataset=\"fashion-sample\"/>\n\n"

#define DETECTORS(size)                                                                            \
    "  <!-- A detector for each class, laid out for you. The brightest one wins. -->\n"            \
    "  <detectors size=\"" size "\"/>\n\n"

#define CLOSING(errors)                                                                            \
    "  <!-- How far the build may be off. The presets bring their typical errors for whatever "    \
    "is\n"                                                                                         \
    "       not named here. Training makes up for them all, and the report says how well.\n"       \
    "       accept=\"70%\" sets the accuracy that a built unit must reach. -->\n"                  \
    "  <tolerances " errors " trials=\"20\"/>\n"                                                   \
    "</design>\n"

/* clang-format off */
static const char thz[] =
    OPENING("thz", "A terahertz classifier of three printed plates.")
    "  <!-- A plane wave. Add waist for a Gaussian beam, and power for signals in watts. -->\n"
    "  <source frequency=\"0.4 THz\"/>\n\n"
    DATA
    "  <!-- Each object is a foil stencil, clear where the picture is above the threshold. -->\n"
    "  <input encoding=\"amplitude\" size=\"28 mm\" threshold=\"0.3\"/>\n\n"
    "  <!-- Distances run from flat face to flat face. -->\n"
    "  <layers count=\"3\" pixels=\"80\" pitch=\"0.5 mm\" spacing=\"18 mm\"/>\n\n"
    DETECTORS("3 mm")
    "  <!-- `d2nnc materials` lists the materials and printers. For a resin that you have\n"
    "       measured, give n and k. kit=\"yes\" adds a holder and test objects. -->\n"
    "  <print material=\"veroblackplus\" printer=\"objet30\" base=\"0.5 mm\"/>\n\n"
    CLOSING("lateral=\"0.2 mm\" axial=\"0.3 mm\" height=\"20 um\"");

static const char slm[] =
    OPENING("slm", "A classifier of three spatial light modulators.")
    "  <source wavelength=\"532 nm\"/>\n\n"
    DATA
    "  <input encoding=\"amplitude\" size=\"896 um\"/>\n\n"
    "  <!-- A neuron is a whole number of the panel's pixels: here 2 x 2. -->\n"
    "  <layers count=\"3\" pixels=\"80\" pitch=\"16 um\" spacing=\"25 mm\"/>\n\n"
    DETECTORS("96 um")
    "  <!-- `d2nnc materials` lists the devices. Measure your own panel, and give grey-2pi and\n"
    "       sign, or a table as lut. kit=\"yes\" adds frames for that, and for alignment.\n"
    "       Each layer is centred in a frame of its own, for a panel of its own. For one\n"
    "       panel and a facing mirror, give incidence=\"5 deg\", and a child for each layer\n"
    "       such as <place layer=\"1\" frame=\"1\"/>. -->\n"
    "  <slm device=\"pluto\"/>\n\n"
    CLOSING("lateral=\"4 um\" axial=\"0.2 mm\"");

static const char litho[] =
    OPENING("litho", "A classifier of three etched wafers.")
    "  <source wavelength=\"633 nm\"/>\n\n"
    DATA
    "  <!-- Each object is a chrome mask, clear where the picture is above the threshold. -->\n"
    "  <input encoding=\"amplitude\" size=\"448 um\" threshold=\"0.3\"/>\n\n"
    "  <!-- Distances run from flat face to flat face, so each includes a wafer. -->\n"
    "  <layers count=\"3\" pixels=\"80\" pitch=\"8 um\" spacing=\"5.5 mm\"/>\n\n"
    DETECTORS("48 um")
    "  <!-- Three masks etch eight levels. Ask your mask shop about tone and mirror. For laser\n"
    "       writing give method=\"greyscale\", and your contrast curve as curve. -->\n"
    "  <lithography material=\"fused-silica\" thickness=\"0.5 mm\" method=\"binary\" levels=\"8\"\n"
    "               tone=\"etched\" mirror=\"no\" min-feature=\"2 um\"/>\n\n"
    CLOSING("lateral=\"2 um\" axial=\"20 um\" etch-depth=\"3%\"");
/* clang-format on */

const char *front_template(const char *kind)
{
    return text_same(kind, "thz")     ? thz
           : text_same(kind, "slm")   ? slm
           : text_same(kind, "litho") ? litho
                                      : NULL;
}
