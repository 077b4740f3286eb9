import pytest

from textfs_cli.keywords.acronyms import defined_acronyms

TERMS = {"虚拟现实", "现实", "支持向量机", "2型糖尿病"}


@pytest.mark.parametrize(
    ("text", "defined"),
    [
        ("利用虚拟现实（VR）技术", [("虚拟现实", "VR")]),
        ("利用“虚拟现实”(以下简称VR)", [("虚拟现实", "VR")]),
        ("老年2型糖尿病(T2DM)患者", [("2型糖尿病", "T2DM")]),
        (
            "用支持向量机(support vector machine, SVM)",
            [("支持向量机", "SVM"), ("support vector machine", "SVM")],
        ),
        ("a linear support vector machine ( SVM ) and", [("support vector machine", "SVM")]),
        ("deep convolutional neural networks (CNNs)", [("convolutional neural networks", "CNNs")]),
        ("the end-to-end quality of service (QoS)", [("quality of service", "QoS")]),
        ("We use LDA (latent Dirichlet allocation).", [("latent Dirichlet allocation", "LDA")]),
        ("虚拟现实(VR)与虚拟现实(VR)", [("虚拟现实", "VR")]),
        ("虚拟现实(VR, AR)", []),
        ("虚拟现实(2019)，虚拟现实(图A)", []),
        ("hospitals in Boston (USA), with CT (see below)", []),
    ],
)
def test_definitions(text, defined):
    assert defined_acronyms(text, TERMS.__contains__) == defined
