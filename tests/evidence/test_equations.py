import re

import pytest
from lxml import etree

from citevault.evidence.equations import from_mathml, from_omml


def omml(markup):
    """Parse OMML in which `[x]` stands for a run of text."""
    runs = re.sub(r"\[(.*?)\]", r"<r><t>\1</t></r>", markup)
    return etree.fromstring(f'<oMath xmlns="urn:math">{runs}</oMath>')


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<f><num>[a+b]</num><den>[2]</den></f>", "(a+b)/2"),
        ("[3]<f><num>[1]</num><den>[2]</den></f>", "3 1/2"),
        ("<f><num>[(a)+(b)]</num><den>[2x]</den></f>", "((a)+(b))/(2x)"),
        ("<sSup><e>[x]</e><sup>[2]</sup></sSup>[y+1]", "x^2 y+1"),
        ("<rad><deg/><e>[x]</e></rad>[+]<rad><deg>[3]</deg><e>[y]</e></rad>", "√(x)+(y)^(1/3)"),
        (
            '<nary><naryPr><chr val="∑"/></naryPr><sub>[k=0]</sub><sup>[n]</sup><e>[k]</e></nary>',
            "∑_(k=0)^n k",
        ),
        ("<func><fName>[sin]</fName><e>[x]</e></func>", "sin(x)"),
        ("<d><e><m><mr><e>[1]</e><e>[2]</e></mr><mr><e>[3]</e></mr></m></e></d>", "(1, 2; 3)"),
        ("<limUpp><e><groupChr><e>[x+y]</e></groupChr></e><lim>[2]</lim></limUpp>", "(x+y) [2]"),
        ("[x=]<del>[4]</del><r><rPr><strike/></rPr><t>6</t></r>[5]", "x=5"),
    ],
)
def test_an_office_equation_is_written_on_one_line(markup, expected):
    assert from_omml(omml(markup)) == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<mfrac><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><mn>2</mn></mfrac>", "(a+b)/2"),
        ("<msubsup><mi>x</mi><mi>i</mi><mn>2</mn></msubsup><mi>y</mi>", "x_i^2 y"),
        ("<mi>sin</mi><mi>x</mi><mo>=</mo><msqrt><mn>2</mn></msqrt>", "sin x=√(2)"),
        ("<semantics><mn>2.5</mn><annotation>2.5</annotation></semantics>", "2.5"),
        ("<mover><mi>x</mi><mo>¯</mo></mover>", "x\u0305"),
        ("<apply><plus/><cn>1</cn><cn>2</cn></apply>", "[not read: equation]"),
    ],
)
def test_mathml_is_written_on_one_line(markup, expected):
    assert from_mathml(etree.HTML(f"<meta charset=utf-8><math>{markup}</math>")) == expected
